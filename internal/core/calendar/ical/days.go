package ical

import (
	"slices"
	"time"

	"github.com/teambition/rrule-go"
)

// allowsDay applies BYMONTHDAY, BYYEARDAY, BYWEEKNO and BYDAY.
func (r *rule) allowsDay(date time.Time) bool {
	return (r.Byweekday == nil || r.allowsWeekday(date)) &&
		(r.Bymonthday == nil || allows(r.Bymonthday, date.Day(), daysInMonth(date))) &&
		(r.Byyearday == nil || allows(r.Byyearday, date.YearDay(), daysInYear(date))) &&
		(r.Byweekno == nil || r.allowsWeek(date))
}

// allows says whether a list that may count back from -1 has the nth of total.
// No list allows everything.
func allows(list []int, nth, total int) bool {
	return list == nil || slices.Contains(list, nth) || slices.Contains(list, nth-total-1)
}

func (r *rule) allowsWeekday(date time.Time) bool {
	weekday := weekdays[date.Weekday()].Day()
	return slices.ContainsFunc(r.Byweekday, func(allowed rrule.Weekday) bool {
		switch {
		case allowed.Day() != weekday:
			return false
		case allowed.N() == 0 || r.Freq > rrule.MONTHLY:
			return true
		case r.Freq == rrule.YEARLY && r.Bymonth == nil:
			return allowsOrdinal([]int{allowed.N()}, date.YearDay(), daysInYear(date))
		}
		return allowsOrdinal([]int{allowed.N()}, date.Day(), daysInMonth(date))
	})
}

// allowsWeek goes by the week's fourth day, whose year the week belongs to.
func (r *rule) allowsWeek(date time.Time) bool {
	fourth := r.weekOf(date).Add(3 * day)
	return allowsOrdinal(r.Byweekno, fourth.YearDay(), daysInYear(fourth))
}

// allowsOrdinal counts a day among those of its weekday in a month or year.
func allowsOrdinal(list []int, nthDay, days int) bool {
	nth := (nthDay + 6) / 7
	return allows(list, nth, nth+(days-nthDay)/7)
}

// weekOf returns the first day of a date's week, which WKST names.
func (r *rule) weekOf(date time.Time) time.Time {
	return date.Add(-time.Duration((weekdays[date.Weekday()].Day()-r.Wkst.Day()+7)%7) * day)
}

func daysInMonth(date time.Time) int {
	month := date.Month()
	if month == time.February {
		return daysInYear(date) - 365 + 28
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

func daysInYear(date time.Time) int {
	return time.Date(date.Year(), 12, 31, 0, 0, 0, 0, time.UTC).YearDay()
}
