"""The one-page report of a fit."""
