from slotwise.ide.completion import completions
from slotwise.ide.diagnostics import diagnostics


def test_a_query_file_completes_and_checks_fields(scene):
    shown = scene("=== train.nlu\nhello -> greet\n=== q.nluq\n@splt = train\nnot @‸\n")
    assert [item.written for item in completions(*shown.cursor).items] == ["@split"]
    workspace, path, _ = shown.cursor
    assert diagnostics(workspace, path).shown[0].message.endswith("Did you mean `@split`?")
