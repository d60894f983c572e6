"""Writes table.zip and its licence notice from the Python package holidays.

Run it with `make holidays`. With --check it writes nothing, and fails if either
file is stale. table.go describes the format.
"""

import functools
import importlib.metadata
import inspect
import re
import sys
import warnings
import zipfile
from calendar import SATURDAY, TUESDAY
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

import holidays
from dateutil.easter import easter
from dateutil.relativedelta import MO, relativedelta
from holidays.countries import japan
from holidays.registry import COUNTRIES

TABLE = Path(__file__).with_name("table.zip")
NOTICE = Path(__file__).parents[4] / "docs/licenses/holidays.txt"

YEARS = range(2020, 2101)

# These countries' holidays follow from rules, which hold past the source's last
# year. They reach far enough for a search of 100 years, and back into the past.
LONG_YEARS = range(1970, 2151)
LONG_COUNTRIES = set(
    "AT AU BE BR CA CH CY CZ DE DK EE ES FI FR GB GR HR HU IE IS IT JP LT LV MT NC NL NO PL PT RO SE SI US ZA".split()
)

# Every part of these has days that the country's list lacks, so that list describes no place.
ONLY_BY_REGION = {"AU", "CH", "GB"}

# Each is passed to the countries that take it. Sundays belong to a calendar's open hours.
OPTIONS = {"include_sundays": False, "islamic_show_estimated": True}

# The federal government's list. The provinces have their own, and do not include it.
CATEGORIES = {"CA": ("public", "government")}

# Days off by custom, or in one city alone.
LEFT_OUT = {
    "AU-QLD": {"The Royal Queensland Show"},
    "CH-ZH": {"Knabenschiessen", "Saint Berchtold's Day"},
    "FI": {"Christmas Eve"},
}

# Its states have different weekends, and so make up for a holiday on different days.
OWN_OBSERVED_DAYS = {"MY"}

# A holiday that comes in each of so many years and never again has run out of dates.
REGULAR_YEARS = 5
# One that stops by this year was abolished, or is declared year by year.
LAST_DECLARED_YEAR = 2026


class Japan(japan.Japan):
    """The source's equinoxes end with 2099. This is the usual approximation for 2100 to 2150."""

    def equinox(self, month, base):
        years = self._year - 1980
        return month, int(base + 0.242194 * years) - years // 4

    @property
    def _vernal_equinox_date(self):
        return self.equinox(3, 21.8510) if self._year >= 2100 else super()._vernal_equinox_date

    @property
    def _autumnal_equinox_date(self):
        return self.equinox(9, 24.2488) if self._year >= 2100 else super()._autumnal_equinox_date


def added(code, year):
    """Returns the holidays that the source lacks."""
    match code:
        case "AU-ACT" if year >= 2020 and date(year, 4, 25).weekday() == SATURDAY:
            # Anzac Day on a Saturday is made up for by decree, as in 2026.
            return {date(year, 4, 27)}
        case "CA":
            easter_monday = easter(year) + timedelta(days=1)
            civic_holiday = date(year, 8, 1) + relativedelta(weekday=MO)
            return {easter_monday, civic_holiday}
        case "NL" if year >= 2014:
            # Liberation Day is a national holiday in every year. King's Day moves off a Sunday.
            return {date(year, 5, 5), date(year, 4, 27)}
        case "NL" if year >= 1990:
            return {date(year, 5, 5)}
        case "ZA" if year > LAST_DECLARED_YEAR and date(year, 12, 27).weekday() == TUESDAY:
            # Christmas on a Sunday is made up for by decree, as in 2022.
            return {date(year, 12, 27)}
    return set()


@functools.lru_cache(maxsize=8)
def read(code, years, observed, categories=None):
    """Returns the source's holidays under their English names."""
    country, _, region = code.partition("-")
    source = Japan if country == "JP" else type(holidays.country_holidays(country))
    accepted = {name for base in source.__mro__ for name in inspect.signature(base.__init__).parameters}
    options = {name: value for name, value in OPTIONS.items() if name in accepted}
    found = source(subdiv=region or None, categories=categories, observed=observed, language="en_US", **options)
    if country in LONG_COUNTRIES:
        found.end_year = years[-1]
    for year in years:
        found.get(date(year, 1, 1))  # works that year out
    return found


def days_of(code, found):
    left_out = LEFT_OUT.get(code, set())
    return {day for day in found if not set(found.get_list(day)) <= left_out}


def last_complete_year(found, years):
    """Returns the last year before the source's dates for any one holiday run out."""
    years_by_name = defaultdict(set)
    for day in found:
        for name in found.get_list(day):
            years_by_name[name.replace(" (estimated)", "")].add(day.year)
    last = min(found.end_year, years[-1])
    for seen in years_by_name.values():
        end = max(seen)
        # To miss the very last year alone is to have fallen on a Sunday.
        if LAST_DECLARED_YEAR < end < years[-1] - 1 and all(end - back in seen for back in range(REGULAR_YEARS)):
            last = min(last, end)
    return last


def first_estimated_year(found, last):
    """Returns the year from which every year has an estimated date, or 0."""
    estimated = {day.year for day, name in found.items() if "estimated" in name}
    first = 0
    while last in estimated:
        first = last
        last -= 1
    return first


def line_of(code):
    country, _, region = code.partition("-")
    years = LONG_YEARS if country in LONG_COUNTRIES else YEARS
    observed = read(code, years, observed=True, categories=CATEGORIES.get(code))
    unmoved = read(code, years, observed=False, categories=CATEGORIES.get(code))
    first = max(observed.start_year, years[0])
    last = last_complete_year(observed, years)

    days = days_of(code, observed)
    # A holiday that moves off a weekend closes both days. One that moves off a
    # working day, as most of Colombia's do, leaves it a working day.
    days |= {day for day in days_of(code, unmoved) if observed.is_weekend(day)}
    if region:
        nationwide = read(country, years, observed=country not in OWN_OBSERVED_DAYS)
        days |= days_of(country, nationwide)
        last = min(last, last_complete_year(nationwide, years))
    for year in years:
        days |= added(code, year)

    steps = []
    previous = date(first, 1, 1)
    for day in sorted(day for day in days if first <= day.year <= last):
        steps.append(str((day - previous).days))
        previous = day
    return f"{code.upper()}\t{first} {last} {first_estimated_year(observed, last)}\t{' '.join(steps)}\n"


def notice():
    package = importlib.metadata.distribution("holidays")
    return (
        f"Bide's public holidays are generated from holidays {package.version}, https://github.com/vacanza/holidays.\n\n"
        f"{package.read_text('licenses/LICENSE')}\nCONTRIBUTORS\n\n{package.read_text('licenses/CONTRIBUTORS')}"
    )


def files():
    result = {"LICENSE": notice()}
    names = {}
    for country, regions in sorted(holidays.list_supported_countries(include_aliases=False).items()):
        codes = [] if country in ONLY_BY_REGION else [country]
        codes += [f"{country}-{region}" for region in sorted(regions)]
        result[f"countries/{country}"] = "".join(line_of(code) for code in codes)
        for name, region in holidays.country_holidays(country).subdivisions_aliases.items():
            if not re.fullmatch(r"[A-Z0-9]+", name):
                names.setdefault(name, f"{country}-{region}".upper())
    for name, country, *other_codes in COUNTRIES.values():
        names.update(dict.fromkeys([name, *other_codes], country))
    result["names"] = "".join(f"{name}\t{code}\n" for name, code in sorted(names.items()))
    return result


def write(contents):
    with zipfile.ZipFile(TABLE, "w") as table:
        for name, text in contents.items():
            # A bare ZipInfo has a fixed date, so the same source gives the same file.
            table.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, compresslevel=9)
    NOTICE.write_text(contents["LICENSE"], encoding="utf-8")


def check(contents):
    """Compares texts, since compressed bytes depend on the version of zlib."""
    with zipfile.ZipFile(TABLE) as table:
        stored = {name: table.read(name).decode() for name in table.namelist()}
    stale = sorted(name for name in stored | contents if stored.get(name) != contents.get(name))
    if NOTICE.read_text(encoding="utf-8") != contents["LICENSE"]:
        stale.append(NOTICE.name)
    if stale:
        sys.exit(f"these differ from the source, so run `make holidays`: {', '.join(stale)}")


if __name__ == "__main__":
    # India warns of the years that last_complete_year leaves out.
    warnings.filterwarnings("ignore", "Requested Holidays are available only")
    if sys.argv[1:] == ["--check"]:
        check(files())
    else:
        write(files())
