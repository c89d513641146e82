"""The genie's chance of exact recovery at finite n."""
