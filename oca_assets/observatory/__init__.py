"""Outputs of every type, and the countries, institutions, funders and authors behind them."""
