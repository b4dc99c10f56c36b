"""The table widget."""

from toolkit.columns import Column
from toolkit.pages.widgets import Table


def test_a_table_aligns_declared_columns_and_counts_the_rows_that_it_leaves_out():
    table = Table("Goods", ["> 5 SCU", Column("Price", align="right")], [["Tin", 5]], total=1200)
    assert table.heading == "Goods (1 of 1,200)"
    assert '<th>&gt; 5 SCU</th><th class="st-number">Price</th>' in table.html()
