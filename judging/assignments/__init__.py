"""Which assessor judges which topic, and which documents that assignment asks for."""
