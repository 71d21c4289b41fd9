"""The workbook in which the librarian reads and decides, and her decisions."""
