"""The most that any reader accepts. Each is well above what real tracks need."""

MB = 2**20

# A compressed file or archive may unpack to this many times its size, or to the floor.
UNPACKED_RATIO = 200
UNPACKED_FLOOR = 100 * MB
ARCHIVE_ENTRIES = 200_000
# A gzipped run in a gzipped tar file is three deep.
PACKING_DEPTH = 5

# Runs and judgments are held in memory, a file at a time.
TABLE_BYTES = 2048 * MB
TABLE_ROWS = 20_000_000
TABLE_COLUMNS = 1000
JSON_BYTES = 512 * MB
TOPIC_FILE_BYTES = 128 * MB

LINE_BYTES = 1 * MB
DOCUMENT_BYTES = 64 * MB

# Grades are stored in sixteen bits.
GRADE = 32_767
