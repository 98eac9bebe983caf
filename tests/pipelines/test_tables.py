import csv
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage import limits
from storage.errors import UserError
from storage.files.tables import Column, read_table

COLUMNS = [Column("name"), Column("description", aliases=["about"]), Column("id", required=False)]
cells = st.text(alphabet='ab é€,;|\t"\n0', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_a_table_reads_the_same_however_it_was_saved(rows, separator, encoding, line_end, untidy):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end)
    if untidy:
        writer.writerows([["Our list", "", ""], [], [" NAME ", "About:", "Notes"], *rows, ["", "", ""]])
    else:
        writer.writerows([["name", "description", "Notes"], *rows])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(text.getvalue().encode(encoding))
        found = list(read_table(path, COLUMNS))
    assert [(row["name"], row["description"], row.others["Notes"]) for row in found] == rows
    assert [row.number for row in found] == [n + (4 if untidy else 2) for n in range(len(rows))]


def test_ids_keep_their_leading_zeros(project):
    (row,) = read_table(project.file("t.csv", "id,name,description\n007,A,B\n"), COLUMNS)
    assert row["id"] == "007"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "name;text\nA;B\n", "no column 'description'; its header seems to be 'name, text'"),
        ("t.csv", "\n\n", "is empty"),
        ("t.csv", 'name,description\nA,"open\nB,two\nC,three\n', "row 2.*quotation mark"),
        ("t.csv", "name,description\nA," + "x" * (limits.CELL_CHARACTERS + 1), "row 2.*over 1,000,000"),
        ("t.xlsx", "name,description", "cannot be read as a workbook"),
    ],
    ids=["column", "empty", "quote", "cell", "workbook"],
)
def test_the_message_names_the_cause(project, name, content, cause):
    with pytest.raises(UserError, match=cause):
        list(read_table(project.file(name, content), COLUMNS))


def test_decomposed_accents_are_normalized(project):
    (row,) = read_table(project.file("a.csv", "name,about\nJose\u0301,cafe\u0301"), COLUMNS)
    assert (row["name"], row["description"]) == ("Jos\u00e9", "caf\u00e9")


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "Founder,Firm\nAda,Acme\nBo,"), ("a.csv", "Founder;Firm\nAda;Acme"), ("a.txt", "Founder\tFirm\nAda\tA")],
)
def test_a_table_under_other_headings_is_not_taken_for_a_list(project, name, text):
    with pytest.raises(UserError, match="no column 'name'; its header seems to be 'Founder, Firm'"):
        read_table(project.file(name, text), [Column("name", required=False)], plain_list=True)


@pytest.mark.parametrize(("name", "comma"), [("a.csv", ", "), ("a.txt", ",")])
def test_commas_within_the_values_of_a_list_make_no_table(project, name, comma):
    values = [f"Byron{comma}Ada", f"Lind{comma}Bo"]
    rows = read_table(project.file(name, "\n".join(values)), [Column("name")], plain_list=True)
    assert [row["name"] for row in rows] == values


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('name\n"Ada\nByron"\nBo\n', ["Ada\nByron", "Bo"]),
        ('"Ada\nBo\n"Cy", Jr\n', ['"Ada', "Bo", '"Cy", Jr']),
        ("\x1b[1;32mAda\x1b[0m\nBo\n", ["Ada", "Bo"]),
    ],
    ids=["line break", "stray quote", "colour codes"],
)
def test_a_list_with_quotes_or_colour_codes(project, text, names):
    assert [row["name"] for row in read_table(project.file("a.txt", text), [Column("name")], plain_list=True)] == names
