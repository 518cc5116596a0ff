"""Saves the budget under a password, which LibreOffice's command line cannot do."""
from pathlib import Path

import officehelper
from com.sun.star.beans import PropertyValue


def options(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


office = officehelper.bootstrap()
desktop = office.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", office)
book = desktop.loadComponentFromURL(Path("budget.ods").resolve().as_uri(), "_blank", 0, options(Hidden=True))
for extension, kind in [("xlsx", "Calc MS Excel 2007 XML"), ("xls", "MS Excel 97"), ("ods", "calc8")]:
    book.storeToURL(Path(f"password.{extension}").resolve().as_uri(), options(FilterName=kind, Password="secret"))
desktop.terminate()
