"""The largest input that sitegen accepts. Each is far above real use, and docs/limits.md lists them in order."""

FILE_BYTES = 2 * 1024**3
UNPACKED_BYTES = 2 * 1024**3
# A packed file may grow this many times over, or to SMALL_UNPACKED_BYTES if that is more.
PACKING_RATIO = 300
SMALL_UNPACKED_BYTES = 32 * 1024**2
# A JSON document or a workbook is held in memory whole, at many times its size.
DOCUMENT_BYTES = 512 * 1024**2
DOCUMENT_VALUES = 20_000_000
WORKBOOK_MEMORY_BYTES = 2 * 1024**3
LINE_BYTES = 16 * 1024**2
TEXT_BYTES = 1024**2
CORRECTIONS_BYTES = 32 * 1024**2
YAML_VALUES = 100_000
NESTING = 64
FILES = 50_000
ROWS = 20_000_000
COLUMNS = 2_000
MODELS = 1_000
AXES = 100
LABELS = 500
SLICES = 20
SLICE_LEVELS = 200
LEVEL_LENGTH = 80
RATERS_PER_UNIT = 100
NAME_LENGTH = 300
# What verify takes from a web address or a zip.
COPY_FILES = 500_000
COPY_BYTES = 10 * 1024**3
MANIFEST_BYTES = 128 * 1024**2
SILENCE_SECONDS = 30
FETCH_SECONDS = 2 * 3600
