"""Policies of the user's own, which join the built-in ones when their file is loaded."""

import hashlib
import linecache
import re
import sys
import types
from dataclasses import dataclass
from typing import Any

from ..spec import Spec
from .base import Policy

OWN_PREFIX = "own_policy_"


@dataclass(frozen=True)
class PolicySource:
    text: str

    @property
    def module_name(self) -> str:
        """Follows the text, so that the kernels of an edited policy are compiled anew."""
        return OWN_PREFIX + hashlib.sha256(self.text.encode()).hexdigest()[:16]

    def execute(self) -> list[type[Policy]]:
        """Run the text, which registers the policies in it, and return those."""
        name, before = self.module_name, dict(Policy.kinds)
        module = sys.modules.get(name) or types.ModuleType(name)
        try:
            if name not in sys.modules:
                sys.modules[name], _sources[name] = module, self
                filename = f"{name}.py"
                linecache.cache[filename] = (0, None, self.text.splitlines(True), filename)
                exec(compile(self.text, filename, "exec"), vars(module))
            found = _policies_in(module, before)
        except BaseException:
            del sys.modules[name]
            Policy.kinds.clear()
            Policy.kinds.update(before)
            raise
        Policy.kinds.update({policy.kind: policy for policy in found})
        return found


_sources: dict[str, PolicySource] = {}


def _policies_in(module: types.ModuleType, known: dict[str, type[Any]]) -> list[type[Policy]]:
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    found = [
        c for c in classes if issubclass(c, Policy) and c.kind and c.__module__ == module.__name__
    ]
    if not found:
        raise ValueError('the file declares no policy, such as class Mine(Policy, kind="mine")')
    for policy in found:
        if policy.kind in known and not known[policy.kind].__module__.startswith(OWN_PREFIX):
            raise ValueError(f"the kind {policy.kind!r} is built in; choose another")
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", policy.kind):
            raise ValueError(f"the kind {policy.kind!r} must be lower-case words joined by hyphens")
    return found


def sources_of(policy: Spec) -> list[PolicySource]:
    """The users' files that a policy, or one within it, comes from."""
    own = _sources.get(type(policy).__module__)
    inner = (value for value in policy.settings().values() if isinstance(value, Policy))
    return [*filter(None, [own]), *(source for value in inner for source in sources_of(value))]
