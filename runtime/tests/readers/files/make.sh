#!/bin/sh
# Makes the files in this folder. Needs ImageMagick, ffmpeg, LibreOffice with its Python, XlsxWriter, Ghostscript and qpdf.
# Those in `structure` were written with python-docx, python-pptx, openpyxl and XlsxWriter, and are not made here.
set -eu
cd "$(dirname "$0")"
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT

# 600x300: red on the left, blue on the right.
convert -size 300x300 xc:red xc:blue +append -strip halves.png
for format in jpg gif webp; do convert halves.png "halves.$format"; done
convert halves.png -colorspace CMYK -interlace Plane -strip cmyk-progressive.jpg
convert -size 40x40 xc:red xc:blue -loop 0 animated.gif
convert -size 40x40 xc:none -strip PNG32:clear.png
ffmpeg -y -loglevel error -f lavfi -i color=black:16000x16000,format=monob -frames:v 1 huge.png

# As a phone held upright saves it: the pixels lie on their side, and EXIF says to turn them.
{
    head -c 2 halves.jpg
    printf '\377\341\000\042Exif\000\000MM\000*\000\000\000\010\000\001'
    printf '\001\022\000\003\000\000\000\001\000\006\000\000\000\000\000\000'
    tail -c +3 halves.jpg
} > upright.jpg

printf 'Minutes of the garden club\nThe café opens at nine, and the office at five.\n\fSecond page: tulips\n\fThird page: roses\n' > "$tmp/minutes.txt"
soffice --headless --convert-to pdf --infilter='Text (encoded):UTF8' "$tmp/minutes.txt"
qpdf --object-streams=generate --encrypt secret owner 256 -- minutes.pdf password.pdf
qpdf --object-streams=generate --encrypt '' owner 256 --modify=none -- minutes.pdf read-only.pdf

# Words set apart by position alone, as TeX and table layouts do.
gs -q -sDEVICE=pdfwrite -o placed.pdf -c '/Helvetica findfont 12 scalefont setfont
    72 700 moveto (Ap) show -0.3 0 rmoveto (ples) show 3 0 rmoveto (cost) show 300 700 moveto (4.50) show
    72 686 moveto (Pears) show
    300 300 moveto 90 rotate (On) show 3 0 rmoveto (end) show showpage'

gs -q -sDEVICE=pdfimage24 -sCompression=JPEG -r30 -o "$tmp/scan.pdf" -c '
    1 0 0 setrgbcolor 0 0 300 900 rectfill showpage'
qpdf --empty --pages minutes.pdf 1 "$tmp/scan.pdf" -- scanned.pdf

convert halves.png -type TrueColor -depth 8 -compress LZW halves.tif
convert halves.png palette.tif
convert halves.png -type Palette -compress RLE BMP3:halves.bmp
convert halves.png halves.png -compress Group4 fax.tif

soffice --headless --convert-to docx sources/lease.fodt
soffice --headless --convert-to pptx sources/talk.fodp
for format in xlsx xls ods; do soffice --headless --convert-to $format sources/budget.fods; done
python3 sources/rota.py
for format in xls ods; do soffice --headless --convert-to $format rota.xlsx; done
PYTHONPATH=/usr/lib/libreoffice/program SAL_USE_VCLPLUGIN=svp /usr/bin/python3 sources/lock.py

printf '<html><head><meta charset="utf-8"></head><body><p dir="rtl">שלום עולם 2026<p dir="rtl">مرحبا بالعالم (123)<p>The word سلام means peace.' > "$tmp/right-to-left.html"
soffice --headless --convert-to pdf --infilter='HTML (StarWriter)' "$tmp/right-to-left.html"
