"""The forms in which an experiment, or any other settings, are edited."""

from .editors import Choice, Editor
from .fields import NumberField, commit_typing
from .form import SettingsForm, SpecForm
from .panel import ExperimentEditor

__all__ = [
    "Choice",
    "Editor",
    "ExperimentEditor",
    "NumberField",
    "SettingsForm",
    "SpecForm",
    "commit_typing",
]
