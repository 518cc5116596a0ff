"""Saves the budget under a password, which LibreOffice's command line cannot do."""
from pathlib import Path

import officehelper
import uno
from com.sun.star.beans import NamedValue, PropertyValue


def options(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


office = officehelper.bootstrap()
desktop = office.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", office)
book = desktop.loadComponentFromURL(Path("budget.ods").resolve().as_uri(), "_blank", 0, options(Hidden=True))
keys = uno.Any("[]com.sun.star.beans.NamedValue", (NamedValue("CryptoType", "Standard"), NamedValue("OOXPassword", "secret")))
for extension, kind, lock in [
    ("xlsx", "Calc MS Excel 2007 XML", {"EncryptionData": keys}),
    ("xls", "MS Excel 97", {"Password": "secret"}),
    ("ods", "calc8", {"Password": "secret"}),
]:
    book.storeToURL(Path(f"password.{extension}").resolve().as_uri(), options(FilterName=kind, **lock))
desktop.terminate()
