"""The connections of one database."""

from oca_assets.sources.titles import normal_title


def test_any_threads_connection_can_define_a_function_and_all_keep_it(db):
    def normalised(title):
        own = db.for_thread()
        with own.connection:
            own.define(normal_title)
            return own.row("SELECT normal_title({{ title }})", title=title)[0]

    assert db.side_by_side(normalised, ["Ação", "B b", "C"]) == ["acao", "bb", "c"]
    db.define(normal_title)
    assert db.row("SELECT normal_title('É')") == ("e",)


def test_a_kept_table_outlives_its_scope_and_belongs_to_its_key(db):
    with db.scope():
        first = db.keep(db.sql("SELECT 1"), key="a")
    assert first.fetchall() == [(1,)]
    assert db.keep(db.sql("SELECT 2"), key="a").fetchall() == [(1,)]
    assert db.keep(db.sql("SELECT 2"), key="b").fetchall() == [(2,)]
