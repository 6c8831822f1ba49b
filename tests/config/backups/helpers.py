import io
import tarfile

from django.core.management import call_command


def said(*command):
    output = io.StringIO()
    call_command(*command, stdout=output, stderr=output)
    return output.getvalue()


def unpacked(path):
    with tarfile.open(path) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def stored(tmp_path):
    return [each for each in (tmp_path / "uploads").rglob("*") if each.is_file()]
