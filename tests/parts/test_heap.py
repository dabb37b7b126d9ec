"""jp_heap against a dictionary that is searched for its least entry."""

import random

import pytest

from oracle_jp.script import Script


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_pop_in_order_of_priority_then_item(module_db, seed):
    draw = random.Random(seed)
    held, steps, expected = {}, [], []
    for action in draw.choices(["put", "remove", "pop"], [6, 2, 1], k=250) + ["pop"] * 41:
        item = draw.randrange(-5, 35)
        if action == "put":
            held[item] = draw.randrange(-6, 6)
            steps.append(f"jp_heap.put(h, {item}, {held[item]});")
        elif action == "remove":
            held.pop(item, None)
            steps.append(f"jp_heap.remove(h, {item});")
        else:
            least = min(held, key=lambda each: (held[each], each), default="")
            held.pop(least, None)
            expected.append(f"top {least}")
            steps.append("dbms_output.put_line('top ' || jp_heap.pop(h));")
    lines = []
    Script(module_db, show_text=lines.append).run_text(
        "declare h jp_heap.t_heap; begin\n" + "\n".join(steps) + "\nend;"
    )
    assert lines == expected
    assert expected[-1] == "top "
