"""Size limits on input, all well above what real tracks need."""

MB = 2**20

# Protection from decompression bombs: past the floor, the compression ratio is limited. Runs and
# text compress about fivefold. A corpus is allowed more, since it is never held in memory.
UNPACKED_FLOOR = 32 * MB
UNPACKED_RATIO = 200
CORPUS_UNPACKED_RATIO = 900
ARCHIVE_ENTRIES = 200_000
# A gzipped run in a gzipped tar file is three deep.
PACKING_DEPTH = 5

# Runs and judgments are held in memory, a file at a time.
TABLE_BYTES = 2048 * MB
TABLE_ROWS = 20_000_000
TABLE_COLUMNS = 1000
# Nested JSON states a topic once, and it is copied to each of its rows.
TOPIC_ID_LENGTH = 2000
JSON_BYTES = 512 * MB
# Unpacked. A workbook's text is held in memory.
WORKBOOK_BYTES = 512 * MB
TOPIC_FILE_BYTES = 128 * MB
TOPIC_FILE_LINES = 2_000_000

LINE_BYTES = 1 * MB
DOCUMENT_BYTES = 64 * MB
# A release has one line for each topic's pool.
RELEASE_LINE_BYTES = 32 * MB

# Grades are stored in sixteen bits.
GRADE = 32_767
