"""Database helpers that every feature may use."""
