import csv
import io

from evaluation.charts.tables import SCORE, Column, DataTable, IntervalColumn


def test_an_interval_is_one_column_on_the_page_and_two_in_the_file():
    intervals = {"a": (0.12345, 0.5)}
    columns = [Column("Run", str), IntervalColumn("95% interval", intervals.get, SCORE)]
    table = DataTable("scores", "Scores", columns, ["a", "b"])
    table.select_page(None)

    assert [[cell.text for cell in row] for row in table.rows] == [
        ["a", "[0.123, 0.500]"],
        ["b", "–"],
    ]
    assert list(csv.reader(io.StringIO(table.render_file()))) == [
        ["Run", "95% interval (lower bound)", "95% interval (upper bound)"],
        ["a", "0.12345", "0.5"],
        ["b", "", ""],
    ]
