"""Writes rota.xlsx, which has one of each thing that a sheet holds beside its values. Needs XlsxWriter."""

import datetime

import xlsxwriter

with xlsxwriter.Workbook("rota.xlsx") as book:
    sheet = book.add_worksheet("Rota")
    struck = book.add_format({"font_strikeout": True})
    sheet.merge_range("A1:B2", "Mira")
    sheet.write_rich_string("C1", struck, "Olek", " Ines")
    sheet.write_rich_string("C2", "CO", book.add_format({"font_script": 2}), "2")
    sheet.write("A3", 12, struck)
    sheet.write("B3", "ü", book.add_format({"font_name": "Wingdings"}))
    sheet.write_url("C3", "https://example.org/form#top", string="Form")
    sheet.write("A4", 2.345, book.add_format({"num_format": '0.0 "kg"'}))
    sheet.write("B4", datetime.date(2026, 3, 2), book.add_format({"num_format": "dddd"}))
    sheet.write("C4", 7, book.add_format({"num_format": ";;;"}))
    across = book.add_format({"align": "center_across"})
    sheet.write_row("A5", ["On call", None], across)
    sheet.write_formula("C5", '=HYPERLINK("https://example.org/swap","Swap")', None, "Swap")
    sheet.write("A6", 46082.375, book.add_format({"num_format": "hh:mm"}))
    sheet.write("B6", 0, book.add_format({"num_format": 'hh:mm;;"Off"'}))
    sheet.write("C6", "Spare", book.add_format({"num_format": ";;;"}))
    sheet.set_row(3, None, None, {"hidden": True})
    sheet.set_column("B:B", None, None, {"hidden": True})
    sheet.write_comment("A3", "Was 10")
    sheet.insert_textbox("E1", "Hours are local")
    sheet.insert_button("H1", {"caption": "Send"})
    sheet.set_header("&L&BDraft&RPage &P")
    sheet.conditional_format("A4", {"type": "cell", "criteria": ">", "value": 9, "format": struck})
    chart = book.add_chart({"type": "column"})
    chart.add_series({"values": "=Rota!$A$3:$A$4"})
    sheet.insert_chart("E9", chart)
    sheet.insert_image("E30", "halves.png")
