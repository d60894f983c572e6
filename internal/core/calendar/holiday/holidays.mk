.PHONY: holidays test-holidays

HOLIDAYS_PYTHON := $(TOOLS)/holidays/bin/python

holidays: $(HOLIDAYS) ## the table of public holidays, from its source
	"$(HOLIDAYS_PYTHON)" internal/core/calendar/holiday/generate.py

test-holidays: $(HOLIDAYS) ## shows that the table is not stale, and that every code agrees with the source
	"$(HOLIDAYS_PYTHON)" internal/core/calendar/holiday/generate.py --check
	go test -tags holidays -count=1 ./internal/core/calendar/holiday -python "$(HOLIDAYS_PYTHON)"
