import json
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import plain
import pytest

import keypeg
from keypeg import Board, Limit, Rating, Row, Rules
from keypeg.analysis import oracle
from keypeg.analysis.diagnosis import checker, conflicts, repairs, rule_changes
from keypeg.analysis.oracle import Oracle
from keypeg.game import AmountCondition, Between, Comparison, Marks, PegCondition, SumCondition
from keypeg.jobs import Job


def only(board, clues):
    """The board with just these clues: its rows are numbered from 1, and its conditions from -1 down."""
    rows, conditions = (
        [board.rows[n - 1] for n in clues if n > 0],
        [board.conditions[-n - 1] for n in clues if n < 0],
    )
    return Board(board.rules, rows, conditions=conditions, candidates=board.candidates)


def clues(rows, conditions):
    return frozenset([*rows, *(-n for n in conditions)])


def misrated(seed):
    """Rows from up to three different games."""
    rng = random.Random(seed)
    shape = *rng.choice([(3, 4), (4, 4), (2, 5)]), 2, rng.choice(plain.FEEDBACKS), rng.random() < 0.7
    games = [plain.played(seed + 1000 * game, *shape) for game in range(rng.randint(1, 3))]
    return Board(games[0].rules, [row for game in games for row in game.rows])


def misstated(seed):
    """A board with all four features, to which clues about other secrets are added."""
    board, rng = plain.rich_board(seed, size=(3, 4)), random.Random(seed)
    other, guess = (tuple(rng.choices(range(4), k=3)) for _ in range(2))
    row = plain.rated(other, guess, board.rules.feedback)
    row = plain.blurred(rng, row, board.rules.feedback) if seed % 3 == 0 else row
    condition = plain.true_condition(rng, other, board.rules)
    return replace(board, rows=(*board.rows, row), conditions=(*board.conditions, condition))


def assert_like_brute_force(board):
    result = keypeg.check(board)
    every = clues(range(1, len(board.rows) + 1), range(1, len(board.conditions) + 1))
    assert result.consistent == bool(plain.solutions(board))
    if result.consistent:
        assert result.conflict == result.conflict_conditions == result.repairs == result.rules_that_fit == ()
        return 0
    alone = {n for n in every if not plain.solutions(only(board, [n]))}
    assert clues(result.impossible, result.impossible_conditions) == alone
    conflict = clues(result.conflict, result.conflict_conditions)
    assert not plain.solutions(only(board, conflict))
    assert all(plain.solutions(only(board, conflict - {n})) for n in conflict)
    for size in range(1, len(every) + 1):
        left = {
            some: plain.solutions(only(board, every - some))
            for some in map(frozenset, combinations(every, size))
        }
        if left := {some: secrets for some, secrets in left.items() if secrets}:
            break
    assert Counter(clues(repair.rows, repair.conditions) for repair in result.repairs) == Counter(list(left))
    for repair in result.repairs:
        guesses = [board.rows[number - 1].guess for number in repair.rows]
        secrets = left[clues(repair.rows, repair.conditions)]
        true = Counter(tuple(plain.rating(s, g, board.rules.feedback) for g in guesses) for s in secrets)
        assert ({fix.ratings: fix.count for fix in repair.fixes}, repair.count) == (true, true.total())
    first = result.repairs[0]
    assert (result.recheck in first.rows) != (result.recheck_condition in first.conditions)
    return size


@pytest.mark.parametrize("as_if_large", [False, True])
def test_conflicts_and_repairs_equal_brute_force(monkeypatch, as_if_large):
    if as_if_large:
        monkeypatch.setattr(conflicts, "_TALLY_SECONDS", 0)
        monkeypatch.setattr(conflicts, "_SEARCH_SECONDS", 0)
        monkeypatch.setattr(conflicts, "_FEW_CLUES", 3)
        monkeypatch.setattr(repairs, "FEW", 1)
        monkeypatch.setattr(repairs, "_MOST_RATED", 1)
    assert {assert_like_brute_force(misrated(seed)) for seed in range(150)} >= {0, 1, 2, 3}
    assert {assert_like_brute_force(misstated(seed)) for seed in range(70)} >= {0, 1, 2}


def wordle(*rows, colors="ABCD", **rules):
    rules = Rules(len(rows[0].split()[0]), colors, feedback="positional", **rules)
    return Board(
        rules, [Row(rules.code(guess), Marks(map(int, marks))) for guess, marks in map(str.split, rows)]
    )


@pytest.mark.parametrize("second", ["ABCD 2000", "ABCD 2222"])
def test_where_marks_are_too_many_to_try_the_fixes_are_right_and_said_to_be_only_some(monkeypatch, second):
    monkeypatch.setattr(repairs, "_MOST_RATED", 1)
    monkeypatch.setattr(repairs, "_MOST_MARKS_TRIED", 1)
    board = wordle("AAEE 0000", second, colors="ABCDEF")
    (repair,) = (repair for repair in keypeg.check(board).repairs if repair.rows == (2,))
    true = Counter(plain.marks(secret, (0, 1, 2, 3)) for secret in plain.solutions(board.without([2])))
    assert all(true[fix.ratings[0]] == fix.count for fix in repair.fixes)
    assert ((0, *board.rows[1].rating[1:]),) in [fix.ratings for fix in repair.fixes]
    assert (repair.count, repair.complete) == (true.total(), False)


def test_marks_that_are_wrong_in_many_places_still_get_a_fix(monkeypatch):
    monkeypatch.setattr(repairs, "_MOST_RATED", 1)
    monkeypatch.setattr(repairs, "_MOST_MARKS_TRIED", 1)
    result = keypeg.check(wordle("ABAB 0000", "ABCD 2222", colors="ABCDEF"))
    (repair,) = (repair for repair in result.repairs if repair.rows == (2,))
    assert [(fix.ratings, fix.count) for fix in repair.fixes] == [(((0, 0, 2, 2),), 16)]


@pytest.mark.parametrize(
    ("row", "slip"),
    [
        ("ADDD 1000", "the A at peg 1 marked as elsewhere, not in place"),
        ("ADDD 0200", "the marks of pegs 1 and 2 swapped"),
        ("DAAD 0110", "a repeated A marked more often than the secret has it"),
        ("DAAD 0010", "the wrong A marked, of those at pegs 2 and 3"),
        ("ACDD 0012", "the marks given from right to left"),
        ("DDDD 2220", "3 marks wrong"),
    ],
)
def test_marks_have_their_own_slips(row, slip):
    board = replace(wordle(row), candidates=[(0, 1, 2, 2)])
    assert keypeg.check(board).repairs[0].fixes[0].slips == (slip,)


def test_the_slip_of_a_partial_rating_is_the_nearest_one():
    board = Board(Rules(3, 4), [Row((0, 1, 3), Between(black=(0, 1)))], candidates=[(0, 1, 2)])
    assert keypeg.check(board).repairs[0].fixes[0].slips == ("a black given as white",)


@pytest.mark.parametrize(
    ("condition", "instead"),
    [
        (SumCondition(9), "the digits add up to 3 or 4"),
        (PegCondition(1, [3]), "peg 1 is 0 or 1"),
        (Comparison(1, ">", 3), "peg 1 is less than peg 3"),
        (AmountCondition([1], 0), "1 or 2 pegs are 1"),
    ],
)
def test_a_wrong_condition_is_told_what_holds_instead(condition, instead):
    result = keypeg.check(Board(Rules(3, 4), conditions=[condition], candidates=[(0, 1, 2), (1, 1, 2)]))
    assert result.impossible_conditions == {1: "none of the listed candidates meets it"}
    assert result.repairs[0].instead == (instead,)


@pytest.mark.parametrize(
    ("clue", "repeats", "reason"),
    [
        ("AAB 010", True, "that mark would go to the A at peg 1 first"),
        ("ABC 221", True, "C is marked as elsewhere, but it has nowhere else to go"),
        ("AAB 110", True, "room at only one other peg"),
        ("AAB 220", False, "it marks A two times, and the secret repeats nothing"),
        ("ABC 000", False, "from outside this guess"),
        (Between(black=(2, 2), white=(2, 2)), True, "no rating of three pegs has all these numbers"),
        (Between(white=(3, 3)), True, "at most two can be misplaced"),
        (Between(total=(3, 3)), False, "can only earn 1 or 2 in all"),
        (PegCondition(2, range(4), negated=True), True, "no digit for peg 2"),
        (Comparison(1, "=", 2), False, "repeats nothing"),
        (AmountCondition([0], 4), True, "only three digits"),
        (AmountCondition([0], 2), False, "at most one of these"),
        (AmountCondition([0, 1], 0), False, "at least one of these"),
        (AmountCondition(range(4), 1), True, "no other digit"),
        (SumCondition(7), False, "the most that three different digits can make is 6"),
        (SumCondition(2), False, "the least that three different digits can make is 3"),
    ],
)
def test_marks_ranges_and_conditions_have_their_own_reasons(clue, repeats, reason):
    rules = Rules(3, 4, repeats=repeats)
    if isinstance(clue, str):
        board = wordle(clue, repeats=repeats)
    else:
        board = (
            Board(rules, [Row((0, 0, 1), clue)])
            if isinstance(clue, Between)
            else Board(rules, conditions=[clue])
        )
    result = keypeg.check(board)
    assert reason in (result.impossible | result.impossible_conditions)[1]


def test_other_ways_to_mark_are_offered_with_their_counts():
    def per_slot(secret, guess):
        return tuple(
            2 if own == color else int(color in secret) for own, color in zip(secret, guess, strict=True)
        )

    ways = {
        "marks-are-counts": lambda s, g, marks: sorted(plain.marks(s, g)) == sorted(marks),
        "marks-swapped": lambda s, g, marks: tuple(-mark % 3 for mark in plain.marks(s, g)) == marks,
        "per-slot-marks": lambda s, g, marks: per_slot(s, g) == marks,
    }
    offered = set()
    for marks in product("012", repeat=3):
        board = wordle("AAB " + "".join(marks), "CAD 010")
        if not (result := keypeg.check(board)).consistent:
            counts = {
                name: sum(all(fits(secret, *row) for row in board.rows) for secret in plain.secrets(board))
                for name, fits in ways.items()
            }
            found = {each.change: each.count for each in result.rules_that_fit if each.change in ways}
            assert found == {name: count for name, count in counts.items() if count}
            offered |= set(found)
    assert offered == set(ways)


def test_a_rule_that_is_too_large_to_try_is_named(monkeypatch):
    monkeypatch.setattr(rule_changes, "_MOST_SECONDS", 0)
    board = plain.played(0, 12, 8, 3, "positional")
    assert rule_changes.rules_that_fit(Oracle(board, Job()))[1] == ("marks-are-counts",)


def test_other_rules_keep_the_conditions_and_reread_the_ranges():
    rows = [Row((0, 0, 0), Between(white=(2, 2)))]
    result = keypeg.check(Board(Rules(3, 4), rows, conditions=[PegCondition(1, [1])]))
    changes = {each.change: each.count for each in result.rules_that_fit}
    assert changes == {"columns-swapped": 1, "per-slot-whites": 6, "second-number-is-total": 1}


def test_more_colours_for_a_sum_are_the_next_numbers():
    (change,) = keypeg.check(Board(Rules(2, "123"), conditions=[SumCondition(9)])).rules_that_fit
    assert (change.change, change.extra_colors, change.count) == ("more-colors", 2, 2)


def test_candidates_are_kept_while_rows_are_dropped():
    for seed in range(20):
        board = misrated(seed)
        assert_like_brute_force(Board(board.rules, board.rows, candidates=plain.secrets(board)[::5]))


@pytest.mark.parametrize("case", [c for c in plain.cases("real") if c.marks or c.values[0]["count"] == "0"])
def test_the_recorded_repairs_and_rules_of_real_boards(case):
    result = keypeg.check(keypeg.parse(json.dumps(case)))
    assert (
        sorted(repair.rows[0] for repair in result.repairs if len(repair.rows) == 1)
        == case["single_row_fixes"]
    )
    assert {change.change: str(change.count) for change in result.rules_that_fit} == case["solvable_if"]


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("RGBY 3 1", {}, "nowhere else to go"),
        ("1111 0 2", {}, "only one digit"),
        ("RRRB 0 3", {}, "at most two can be misplaced"),
        ("1122 1 2", {"repeats": False}, "at most two digits"),
        ("RGBY 0 1", {"repeats": False}, "need three colours from outside this guess, and the game has two"),
        ("0011 0 1", {"colors": 2}, "at least two must be right"),
        ("0011 1 2", {"colors": 2, "feedback": "per-slot"}, "can only earn 3 white"),
    ],
)
def test_a_row_that_is_impossible_alone_gets_its_reason(text, options, reason):
    assert reason in keypeg.check(keypeg.parse(text, **options)).impossible[1]


def test_swapped_columns_are_offered_with_their_count():
    board = plain.played(3, 4, 6, 5)
    swapped = Board(board.rules, [Row(guess, Rating(white, black)) for guess, (black, white) in board.rows])
    changes = {change.change: change.count for change in keypeg.check(swapped).rules_that_fit}
    assert changes["columns-swapped"] == len(plain.solutions(board))


def test_rules_that_allow_no_code_blame_no_row():
    result = keypeg.check(Board(Rules(4, 2, repeats=False)))
    assert (result.consistent, result.conflict, result.repairs) == (False, (), ())
    assert [(c.change, c.count, c.extra_colors) for c in result.rules_that_fit] == [
        ("repeats-allowed", 16, 0),
        ("more-colors", 24, 2),
    ]


def test_the_misrated_row_comes_first_more_often_than_by_chance():
    first = by_chance = 0
    for seed in range(200):
        board = plain.played(seed, 4, 6, 5)
        rows, wrong = list(board.rows), seed % 5
        guess, (black, white) = rows[wrong]
        rows[wrong] = Row(guess, Rating(black, white + 1) if black + white < 4 else Rating(0, 3))
        if not (result := keypeg.check(Board(board.rules, rows))).consistent:
            first += result.recheck == wrong + 1
            by_chance += 1 / len(result.repairs)
    assert first > 1.15 * by_chance


def test_the_wrong_row_of_a_board_too_large_to_list_is_among_the_repairs():
    board = plain.played(1, 10, 8, 12)
    (guess, (black, white)), *rest = board.rows
    result = keypeg.check(Board(board.rules, [Row(guess, Rating(black, white - 1)), *rest]))
    (repair,) = (repair for repair in result.repairs if repair.rows == (1,))
    assert (Rating(black, white),) in [fix.ratings for fix in repair.fixes]


def test_a_limit_leaves_the_unknown_parts_empty():
    result = keypeg.check(plain.played(0, 80, 2, 20, "black"), Limit(0.1))
    assert (result.consistent, result.conflict, result.stopped_by) == (None, None, "time")


def test_the_repairs_do_not_wait_for_a_slow_conflict(monkeypatch):
    board = keypeg.parse("RRBB 1 1\nGYRB 0 3\nRRBB 2 0")
    expected = keypeg.check(board)
    monkeypatch.setattr(checker, "_CONFLICT_SECONDS", 0)
    for most in 6000, 2:  # with so few, the surveys are given up
        monkeypatch.setattr(oracle, "_MOST_SURVEYED", most)
        assert keypeg.check(board) == expected

    def stop(*_):
        raise keypeg.LimitReached("size")

    monkeypatch.setattr(checker, "minimal_conflict", stop)
    result = keypeg.check(board)
    assert (result.conflict, result.stopped_by) == (None, "size")
    assert (len(result.repairs), result.repairs) == (2, expected.repairs)


def test_one_wrong_row_among_a_thousand():
    board = plain.played(0, 4, 6, 1000)
    wrong = next(
        row
        for row in plain.played(1, 4, 6, 9).rows
        if not plain.solutions(Board(board.rules, [row, *board.rows]))
    )
    result = keypeg.check(Board(board.rules, [*board.rows, wrong]))
    assert [repair.rows for repair in result.repairs] == [(1001,)]
    assert 1001 in result.conflict


@pytest.mark.parametrize("seed", [0, 1, 3])
def test_a_survey_changes_nothing_in_a_diagnosis(monkeypatch, seed):
    board = plain.played(seed, 5, 5, 7, ["black", "standard"][seed % 2])
    (guess, rating), *others = board.rows
    rows = [*others[:2], Row(guess, Rating(rating.black + 2 if rating.black < 2 else 0, 0)), *others[2:]]
    board = Board(board.rules, rows, conditions=[PegCondition(1, [0, 1], negated=True)])
    expected = keypeg.check(board)
    assert not expected.consistent
    monkeypatch.setattr(oracle, "seconds_to_number", lambda board, job: 1.0)
    for most in 6000, 2:  # with so few, the surveys are given up
        monkeypatch.setattr(oracle, "_MOST_SURVEYED", most)
        assert keypeg.check(board) == expected
