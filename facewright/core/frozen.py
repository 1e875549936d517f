"""Changed copies of frozen dataclasses, for code that makes dozens of them for each image."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # type checkers know the fields that this one takes
    from dataclasses import replace as replace
else:

    def replace(instance, /, **changes):
        """Return a copy of a dataclass's `instance` with `changes`, in a fifth of the time of `dataclasses.replace`.

        The class has no slots, and an `__init__` that only stores all its fields. Cached properties are not copied.
        """
        kind, values = type(instance), instance.__dict__
        fields, copy = kind.__dataclass_fields__, object.__new__(kind)
        if not changes.keys() <= fields.keys():
            raise TypeError(f"{kind.__name__} has no field {min(changes.keys() - fields.keys())}")
        copy.__dict__.update(values if len(values) == len(fields) else {name: values[name] for name in fields})
        copy.__dict__.update(changes)
        if hasattr(kind, "__post_init__"):
            copy.__post_init__()
        return copy
