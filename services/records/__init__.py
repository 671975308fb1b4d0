"""The exports of databases and reference managers."""
