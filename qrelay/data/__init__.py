"""The library's data types: topics, runs, documents, judgments, pools and topic states."""
