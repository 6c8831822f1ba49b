import io
import json
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from inbox.imports.spreadsheet.cells import Unreadable, number_in
from inbox.imports.spreadsheet.rows import RowReader
from inbox.imports.spreadsheet.table import read_table
from inbox.models import Contact
from inbox.privacy.retention import sweep
from tenants.errors import Refused
from tests.inbox.imports.results import contact_of, contacts

FILE = (
    "Nome;Celular;E-mail;Observação\nJoão Conceição;(11) 99123-4567;JOAO@x.example;“Só à tarde”\n"
)
JOAO = ("João Conceição", "5511991234567", "joao@x.example")


def people_in(data):
    table = read_table(data, max_rows=5)
    return [RowReader(table, row, "pt-br").person() for row in table.rows]


def upload(tenant, text, **fields):
    body = {"file": ContentFile(text.encode("cp1252"), "a.csv"), **fields}
    headers = {"Authorization": f"Bearer {tenant.key}"}
    return Client().post("/api/v1/contacts/import", body, headers=headers).json()


@pytest.mark.parametrize(
    "data",
    [
        FILE.encode("cp1252"),
        FILE.encode("utf-8-sig"),
        FILE.replace(";", "\t").encode("utf-16"),
        FILE.replace(";", ",").replace("\n", "\r").encode(),
        f"sep=;\r\nClientes, 2026;;;\n;;;\n\n{FILE};;;\n".encode(),
        FILE.replace("Nome;Celular;E-mail", " FULL NAME ;Phone_Number;Email Address").encode(),
        FILE.replace("Celular", "Celular/WhatsApp (com DDD)").encode(),
        FILE.replace("(11) 99123-4567", '="551191234567"').encode(),
        FILE.replace("Nome", "Nome;Sobrenome").replace("o C", "o;C").encode(),
        FILE.replace("Celular", "DDD;Celular").replace("(11) ", "11;").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    (person,) = people_in(data)
    assert (person.name, person.number, person.email) == JOAO
    assert person.attributes == {"Observação": "“Só à tarde”"}


def test_a_row_is_not_taken_for_the_headings():
    people = people_in(
        b"Telefone;1133334444\nE-mail;loja@x.example\n"
        b"Nome;Celular;Tipo;Origem;\nAna;11991234567\nBia;11991234568;Cliente;WhatsApp;E-mail\n"
    )
    assert [each.name for each in people] == ["Ana", "Bia"]
    assert people[1].attributes == {"Tipo": "Cliente", "Origem": "WhatsApp", "#5": "E-mail"}


def test_a_country_code_may_have_a_column_of_its_own():
    people = people_in(
        b"DDI;DDD;Telefone\n1;;4155552671\n+351;;912345678\n55;11;9123-4567\n"
        b"55;;5511991234567\nBR;;11991234567"
    )
    assert [each.number for each in people] == ["14155552671", "351912345678", *[JOAO[1]] * 3]


def test_the_digits_of_a_hidden_id_are_no_phone():
    (person,) = people_in(b"phone_number,identifier\n+49441122334455,49441122334455@lid")
    assert (person.number, person.gateway_id) == ("", "49441122334455@lid")


def test_chatwoots_own_export_is_read():
    (person,) = people_in(
        b"id,name,email,phone_number,identifier,custom_attributes\n"
        b'9,Ana,,\'+5511991234567,551191234567@s.whatsapp.net,"{""plan""=>""gold""}"\n'
    )
    assert (person.number, person.external_id) == ("5511991234567", "")
    assert person.attributes == {"id": "9", "plan": "gold"}


@pytest.mark.parametrize(
    "cell", ["011 99123 4567", "+55 11 9123-4567", "5511991234567,00", "5,511991234567E+12"]
)
def test_a_phone_is_read_in_any_spelling(cell):
    assert number_in(cell, "pt-br") == number_in(cell, "en") == "5511991234567"


@pytest.mark.parametrize(
    ("cell", "language"),
    [
        ("5,51199E+12", "pt-br"),
        ("5511990000000", "pt-br"),
        ("99123-4567", "pt-br"),
        ("11 99123-4567 / 11 3333-4444", "pt-br"),
        ("(51) 99123-4567", "en"),  # or a number in Peru
        ("(415) 555-2671", "en"),
    ],
)
def test_a_phone_in_doubt_is_not_guessed(cell, language):
    with pytest.raises(Unreadable):
        number_in(cell, language)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"PK\x03\x04", "not_csv"),
        (b"", "no_headings"),
        (b"Ana,ana@x.example", "no_headings"),
        (b'name,email\n"Ana,a@x.example\nBia,b@x.example', "unclosed_quote"),
        (b"email" + b"\na@x.example" * 6, "too_many_rows"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_whole(data, code):
    with pytest.raises(Refused) as refused:
        people_in(data)
    assert refused.value.code == code


def test_bad_rows_are_reported_by_line_and_a_rerun_doubles_nobody(acme):
    known = contact_of(acme, acme.say("oi", {"external_id": "c1", "email": "Joao@x.example"}))
    text = FILE + '\nBia;5,51199E+12;;"a\nb"\nCaio;5,51199E+12;caio@x.example\nDora\nEdu;;;;x\n'
    assert upload(acme, text, dry_run=True)["added"] == len(contacts(acme)) == 1
    result = upload(acme, text)
    assert [result[name] for name in ("added", "updated", "skipped")] == [1, 1, 3]
    lines = [(each["line"], each["skipped"]) for each in result["problems"]]
    assert lines == [(4, True), (6, False), (7, True), (8, True)]
    assert upload(acme, text)["unchanged"] == 2
    assert upload(acme, text.replace("Caio;5,51199E+12", "Caio;21 99876-5432"))["updated"] == 1
    assert [each["phone"] for each in contacts(acme)] == ["+5511991234567", "+5521998765432"]
    assert acme.get(f"contacts/{known}")["attributes"] == {"Observação": "“Só à tarde”"}


def test_attributes_are_bounded(acme):
    headings = ",".join(f"c{number}" for number in range(60))
    result = acme.post(
        "contacts/import", text=f"email,{headings}\na@x.example" + f",{'x' * 1001}" * 60
    )
    attributes = contacts(acme)[0]["attributes"]
    assert (len(attributes), len(attributes["c0"]), len(result["problems"])) == (50, 1000, 1)


def test_the_command_and_the_page_import_a_file(acme, admin, tmp_path):
    file, output = tmp_path / "a.csv", io.StringIO()
    file.write_text(f"{FILE}Bia")
    call_command("import_contacts", "acme", file, stdout=output)
    assert "Line 3, skipped" in output.getvalue() and "1 added" in output.getvalue()
    page = admin.post("/admin/import-contacts/", {"file": ContentFile(file.read_bytes(), "a.csv")})
    assert "Already here: 1" in page.text


def test_only_an_admin_of_every_site_imports_or_finds_them(acme):
    upload(acme, FILE)
    (contact,) = contacts(acme)
    limited = acme.with_key("admin", sites=["default"])
    assert upload(limited, FILE)["error"]["code"] == "beyond_sites"
    assert (
        acme.browser("admin", sites=["default"]).get("/admin/import-contacts/").status_code == 403
    )
    assert limited.request("DELETE", f"contacts/{contact['id']}").status_code == 404
    assert acme.get("contacts?phone=1191234567")["results"] == [contact]
    export = acme.request("GET", f"contacts/{contact['id']}/export")
    exported = json.loads(b"".join(export.streaming_content))
    assert exported["contact"]["attributes"] == contact["attributes"]
    assert acme.request("DELETE", f"contacts/{contact['id']}").status_code == 204
    assert contacts(acme) == []


def test_retention_deletes_those_who_never_wrote(acme):
    acme.post("contacts/import", text="external id\nwrote\nsilent")
    acme.say("oi", "wrote")
    with acme.scope():
        Contact.objects.update(created_at=timezone.now() - timedelta(days=366))
    acme.post("contacts/import", text="external id\nnew")
    with acme.scope():
        assert sweep(acme.organization, dry_run=True).contacts == 1
        assert sweep(acme.organization).contacts == 1
    assert [each["external_id"] for each in contacts(acme)] == ["wrote", "new"]
