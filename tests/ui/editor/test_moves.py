from groupsketch.core.document.behaviour import Behaviour
from groupsketch.workflow.examples import Example
from groupsketch.workflow.opening import open_input
from tests.motion.performers import child, horse


def test_a_move_chosen_while_the_server_is_away_gets_its_skeleton_later_in_the_same_step(editor):
    drawing = open_input(Example("dancer").drawing_path).project
    editor.open(drawing)
    editor.page.route("**/editor/*", lambda route: route.abort())
    editor.press("girl")
    editor.press("Dance")
    card = editor.page.get_by_role("group", name="Dance settings")
    card.get_by_role("slider", name="Amount").fill("2")
    assert editor.project.groups[-1].skeleton is None
    editor.page.unroute("**/editor/*")
    editor.settle()
    girl = editor.project.groups[-1]
    assert girl.skeleton.plan == "biped" and girl.behaviours == (Behaviour(kind="dance", amount=2),)
    editor.undo()
    assert editor.project.groups[-1].skeleton == girl.skeleton
    editor.undo()
    assert editor.project == drawing


def test_the_moves_that_suit_a_body_come_first_and_show_it_moving(editor):
    editor.open(horse())
    editor.run("delete editor.figures.show")
    editor.press("g")
    gallop = editor.button("Gallop").locator("img")
    gallop.wait_for()
    editor.wait_for_mount()
    assert gallop.evaluate("img => img.decode().then(() => img.naturalWidth)") > 500
    assert editor.button("Cheer").count() == 0 and editor.project == horse()


def test_a_move_comes_instead_of_after_or_with_the_others(editor):
    def spans():
        return [(move.kind, move.start, move.end) for move in editor.project.groups[0].behaviours]

    editor.open(child())
    for name in ["g", "Walk", "Dance"]:
        editor.press(name)
    assert spans() == [("dance", 0, None)]
    for name in ["After it", "Jump", "As well", "Wave", "Instead"]:
        editor.press(name)
    assert spans() == [("dance", 0, 36), ("jump", 36, None), ("wave", 0, None)]
