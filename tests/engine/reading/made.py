"""Small documents of each format, made from text."""

import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

SCHEMAS = "http://schemas.openxmlformats.org"


def zipped(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for inside, content in files.items():
            archive.writestr(inside, content)
    return Path(name)


def _links(kind, targets):
    links = "".join(
        f"<Relationship Id='r{number}' Type='{SCHEMAS}/officeDocument/2006/relationships/{kind}' Target='{target}'/>"
        for number, target in enumerate(targets)
    )
    return f"<Relationships xmlns='{SCHEMAS}/package/2006/relationships'>{links}</Relationships>"


def docx(name, body):
    document = (
        f"<w:document xmlns:w='{SCHEMAS}/wordprocessingml/2006/main'><w:body>{body}</w:body></w:document>"
    )
    return zipped(
        name, {"_rels/.rels": _links("officeDocument", ["word/document.xml"]), "word/document.xml": document}
    )


def odt(name, body):
    spaces = " ".join(
        f"xmlns:{each}='urn:oasis:names:tc:opendocument:xmlns:{each}:1.0'" for each in ("office", "text")
    )
    content = f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>"
    return zipped(name, {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub(name, chapters):
    numbers = range(len(chapters))
    items = "".join(f"<item id='c{n}' href='text/c%20{n}.xhtml'/>" for n in numbers)
    spine = "".join(f"<itemref idref='c{n}'/>" for n in numbers)
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": "<container><rootfile full-path='in/a.opf'/></container>",
        "in/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    page = "<html xmlns='http://www.w3.org/1999/xhtml'><head><title/></head><body>{}</body></html>"
    return zipped(
        name, files | {f"in/text/c {n}.xhtml": page.format(chapters[n]) for n in numbers if chapters[n]}
    )


def xlsx(name, sheets):
    """Each sheet's rows, by its name. One whose name starts with _ is hidden."""

    def cell(value):
        return (
            f"<c t='inlineStr'><is><t>{escape(value)}</t></is></c>"
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    listed = "".join(
        f"<sheet name='{sheet}' sheetId='{n + 1}' r:id='r{n}' state='{'hidden' if sheet[0] == '_' else 'visible'}'/>"
        for n, sheet in enumerate(sheets)
    )
    files = {
        "_rels/.rels": _links("officeDocument", ["xl/workbook.xml"]),
        "xl/_rels/workbook.xml.rels": _links(
            "worksheet", [f"worksheets/{n}.xml" for n in range(len(sheets))]
        ),
        "xl/workbook.xml": f"<workbook xmlns='{SCHEMAS}/spreadsheetml/2006/main' "
        f"xmlns:r='{SCHEMAS}/officeDocument/2006/relationships'><sheets>{listed}</sheets></workbook>",
    }
    for n, rows in enumerate(sheets.values()):
        cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        files[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
    return zipped(name, files)


def pdf(name, pages):
    """Each page is a list of lines, which hold no brackets."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawn = "BT /F 10 Tf 72 740 Td " + "".join(f"({line}) Tj 0 -12 Td " for line in lines) + "ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    with Path(name).open("wb") as file:
        file.write(b"%PDF-1.4\n")
        table = [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
        for number, content in enumerate(objects, 1):
            table.append(f"{file.tell():010} 00000 n \n")
            file.write(f"{number} 0 obj\n{content}\nendobj\n".encode())
        table.append(f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{file.tell()}\n%%EOF")
        file.write("".join(table).encode())
    return Path(name)


def mbox(name, bodies, headers=""):
    opening = f"From ann@example.org Wed Mar  3 19:10:00 2021\nFrom: Ann <ann@example.org>\nSubject: News\n{headers}\n"
    Path(name).write_bytes("".join(f"{opening}{body}\n\n" for body in bodies).encode())
    return Path(name)
