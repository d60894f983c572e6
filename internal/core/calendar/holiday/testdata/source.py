"""Prints each code's holidays for 2020 to 2100 as JSON, with the source's own defaults."""

import json
import sys
import warnings

import holidays

warnings.filterwarnings("ignore", "Requested Holidays are available only")
codes = {}
for country, regions in holidays.list_supported_countries(include_aliases=False).items():
    for region in [None, *regions]:
        found = holidays.country_holidays(country, subdiv=region, years=range(2020, 2101), language="en_US")
        codes[f"{country}-{region}" if region else country] = {day.isoformat(): name for day, name in found.items()}
json.dump(codes, sys.stdout)
