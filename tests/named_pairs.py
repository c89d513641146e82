"""A graph's pairs, by the names of their vertices."""


def answers(graph):
    """{(name, name, present): count}, with the lesser name first."""
    found = {}
    for present, counts in zip((True, False), graph.counts(), strict=True):
        for (u, v), count in [] if counts is None else counts.todok().items():
            found[(*sorted((graph.names[u], graph.names[v])), present)] = count
    return found


def edges(graph):
    return {(u, v) for u, v, present in answers(graph) if present}
