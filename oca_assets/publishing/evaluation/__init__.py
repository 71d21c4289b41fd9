"""`oca evaluate`: journals over several years, as a table and as a workbook."""
