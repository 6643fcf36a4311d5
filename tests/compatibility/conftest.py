import pytest

from tests.compatibility.release import RELEASES


@pytest.fixture(params=sorted(RELEASES.glob("[0-9]*")), ids=lambda folder: folder.name)
def release(request):
    return request.param
