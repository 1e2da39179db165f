"""The section that lists the policies."""

from functools import cached_property
from typing import Any

from ...model.experiment import MOST_POLICIES
from ...model.policies import Policy
from ...model.problems import Problem
from ..document import Document
from ..draft import Problems, below, class_of, part_at
from .adapting import footing, misfits, with_order
from .editors import Editor
from .help import HelpDialog
from .nested import ListEditor
from .offers import offers
from .parts import tool
from .picker import PolicyPicker
from .policy_row import PolicyRow
from .section import Section


class PoliciesSection(Section):
    fields = ("policies",)

    def __init__(self, document: Document) -> None:
        self.list = _PolicyList(self)
        self.add_button = tool("plus", "Add a policy", self.pick, "Add policy")
        text = "Remove those that do not fit"
        self.prune_button = tool("broom", text, self._prune, text)
        super().__init__(document, "Policies", [None, self.add_button])
        self.body.addWidget(self.prune_button)
        self.body.addWidget(self.list)
        self.relay(self.list, ("policies",))
        document.was_reset.connect(self._fold_all)

    def display(self, value: Any, problems: Problems = ()) -> None:
        policies, own = part_at(value, ("policies",)), below(problems, ("policies",))
        # Validation stops at the first policy that does not fit, but each should say so.
        unfit = misfits(self.document) if problems else {}
        blamed = {problem.path for problem in own}
        own += [
            Problem((index,), cause) for index, cause in unfit.items() if (index,) not in blamed
        ]
        self.list.display(policies, own)
        for index, item in enumerate(self.list.rows):
            item.foretell(None if problems else self.document.experiment, index)
        self.add_button.setEnabled(len(policies) < MOST_POLICIES)
        self.prune_button.setVisible(0 < len(unfit) < len(policies))

    def pick(self) -> None:
        picker = PolicyPicker(offers(*footing(self.document)), self)
        picker.picked.connect(self.add)
        picker.open()

    def add(self, policy: Policy) -> None:
        self.document.edit(("policies",), (*self.list.entries, policy), "Add policy")
        self.fold.setChecked(True)
        self.list.rows[-1].fold.setChecked(True)
        self.list.rows[-1].fold.setFocus()
        self.wants_seen.emit(self.list.rows[-1])

    def remove(self, *indices: int) -> None:
        kept = [index for index in range(len(self.list.rows)) if index not in indices]
        self._arrange(kept, "Remove policy")

    def move_up(self, index: int) -> None:
        order = list(range(len(self.list.rows)))
        order.insert(index - 1, order.pop(index))
        self._arrange(order, "Move policy")

    def _arrange(self, order: list[int], text: str) -> None:
        were_open = [self.list.rows[index].fold.isChecked() for index in order]
        self.apply(with_order(self.document, order), text)
        for index, (item, was_open) in enumerate(zip(self.list.rows, were_open, strict=True)):
            has_problems = any(p.path for p in below(self.document.problems, ("policies", index)))
            item.fold.setChecked(was_open or has_problems)

    def explain(self, index: int) -> None:
        entry = self.list.entries[index]
        self.help_dialog.explain(class_of(entry, Policy), entry)

    @cached_property
    def help_dialog(self) -> HelpDialog:
        return HelpDialog(self)

    def _prune(self) -> None:
        self.remove(*misfits(self.document))

    def _fold_all(self) -> None:
        for item in self.list.rows:
            item.fold.setChecked(False)


class _PolicyList(ListEditor):
    def __init__(self, section: PoliciesSection) -> None:
        super().__init__("Policies", spacing=0)
        self._section = section

    @property
    def rows(self) -> list[PolicyRow]:
        return [item for item in self.items if isinstance(item, PolicyRow)]

    def make_item(self, index: int) -> Editor:
        item, section, name = PolicyRow(index), self._section, f"policy {index + 1}"
        if index:
            up = tool("arrow-up", f"Move {name} up", lambda: section.move_up(index))
            item.header.addWidget(up)
        for button in (
            tool("help-circle-outline", f"Help on {name}", lambda: section.explain(index)),
            tool("content-copy", f"Duplicate {name}", lambda: section.add(self.entries[index])),
            tool("close", f"Remove {name}", lambda: section.remove(index)),
        ):
            item.header.addWidget(button)
        return item
