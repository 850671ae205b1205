import pytest

import keypeg


def test_every_public_name_is_there_and_no_other_is_made_up():
    assert all(getattr(keypeg, name) is not None for name in keypeg.__all__)
    assert set(dir(keypeg)) == set(keypeg.__all__)
    with pytest.raises(AttributeError):
        _ = keypeg.no_such_name
