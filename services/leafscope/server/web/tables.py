"""Writes the command line's CSV tables from the JSON answers that a caller has collected."""

import io
import json

from google.protobuf.json_format import ParseDict, ParseError

from leafscope.errors import InvalidInputError
from leafscope.messages import results
from leafscope.storage.tables import row_writer
from leafscope.v1.gateway_pb2 import DiagnoseResponse, Refusal

TABLES = results.table_formats(results.DIAGNOSIS_COLUMNS)


def csv_of(lines: bytes, rows: str) -> str:
    """Convert JSON lines to the table of `diagnose --csv`, `--leaves-csv` or `--lesions-csv`."""
    if rows not in TABLES:
        raise InvalidInputError(f"rows: give one of {', '.join(TABLES)}")
    columns, rows_of = TABLES[rows]
    write_row = row_writer(file := io.StringIO(), columns)
    try:
        for document in map(json.loads, filter(bytes.strip, lines.splitlines())):
            result = Refusal() if "error" in document else DiagnoseResponse()
            ParseDict(document, result)
            for row in rows_of(result):
                write_row(row)
    except (ValueError, TypeError, IndexError, RecursionError, ParseError) as error:
        raise InvalidInputError("send the answers of /v1/diagnose, one on each line") from error
    return file.getvalue()
