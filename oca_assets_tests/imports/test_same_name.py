"""A printed name beside that of the staff file."""

import pytest

from oca_assets.imports.same_name import Fit, NameIndex
from oca_assets.imports.sources.names import author

SAME = {
    "Ensayo Supuesto, Lucía Elena": "Ensayo, Lucia Elena|Ensayo, L.|Ensayo-Supuesto, LE|Ensayo L"
    "|Supuesto, Lucia Elena Ensayo|Supuesto, LEE|Lucía E. Ensayo|Ensayo Supuesto Lucía"
    "|Ensayo, Elena"
    "|ENSAYO SUPUESTO, LUCIA|Elena Ensayo, Lucia|Ensayo y Supuesto, L. E.|Ensayosupuesto, Lucia",
    "dos Testes Rascunho, Davi": "Rascunho, Davi dos Testes|Rascunho, D. T.|Rascunho, DDT"
    "|Testes, Davi"
    "|Davi dos Testes Rascunho|Rascunho, Davi|Testes Rascunho, D. dos",
    "Rascunho, Davi dos Testes": "dos Testes Rascunho, Davi|Rascunho, DT",
    "da Amostra Neto, João": "Neto, Joao da Amostra|Amostra Neto, J.|Amostra, João"
    "|João da Amostra Neto",
    "Amostra Júnior, Pedro": "Amostra Jr., P.|Amostra, Pedro, Jr.|Junior, Pedro Amostra",
    "Mockford, Bruno": "Mockford Jr., Bruno|Mockford, Jr., Bruno|Mockford, Bruno, Jr."
    "|Bruno Mockford III"
    "|Mockford Jr., B.|Mockford Bruno|Mockford, Bruno A.|Mockford Otro, Bruno",
    "Muestrín, Xavier": "Muestrín, F. Xavier|MUESTRIN, XAVIER",
    "van der Proef, Jan": "Proef, JVD|Vanderproef, J|Proef, Jan van der|Jan van der Proef",
    "Müller, Jean-Pierre": "Mueller, JP|Muller, J.-P.|Müller, Jeanpierre",
    "Wang, Xiaoming": "Wang, Xiao-Ming|Wang XM|Wang Xiaoming|Xiaoming Wang",
    "O'Mock, Ivan V.": "OMock, IV|O’Mock, I.",
    "Le, Di": "Le, D.|Di Le",
    "李测": "李测",
}
TO_ASK = {
    "Ensayo Supuesto, Lucía Elena": "Ensayo, E.|Supuesto Ensayo, Lucia",
    "Mockford, Bruno": "Mockford Otro, B.|Mockford, Carl Bruno|Bruno, Mockford",
    "Müller, Jean-Pierre": "Müller, Pierre",
}
OTHERS = {
    "Ensayo Supuesto, Lucía Elena": "Ensayo Otro, Lucia|Otro Supuesto, Lucia"
    "|Otro Ensayo, L.|Ensayo, Luis"
    "|Ensayo|Lucia, Ensayo Otro|Otro, Lucia Elena|Ensayo, Lucia Maria",
    "da Amostra Neto, João": "Amostra Filho, João|Outro Neto, João",
    "Mockford Sr., Bruno": "Mockford Jr., Bruno",
    "Müller, Jean-Pierre": "Müller, J.-M.",
    "Wang, Jun": "Wang, Ju|Wan, Jun|Jun, Li",
}


def cases(table):
    return [(known, printed) for known, names in table.items() for printed in names.split("|")]


def fit(known, printed):
    return NameIndex([(author(known), 1)], is_fuller=True).fits(author(printed)).get(1, Fit.NONE)


def test_the_forms_of_one_name():
    assert [case for case in cases(SAME) if fit(*case) < Fit.PARTLY] == []


def test_forms_that_are_only_worth_a_question():
    assert [case for case in cases(TO_ASK) if fit(*case) is not Fit.WEAK] == []


def test_other_people():
    assert [case for case in cases(OTHERS) if fit(*case)] == []


@pytest.mark.parametrize("name", ["A " * 40 + "B", "A, " + "A. " * 40, ",", "…", "Jr., Jr."])
def test_junk_fits_nobody(name):
    assert fit("Mockford, Bruno", name + "x") is Fit.NONE
