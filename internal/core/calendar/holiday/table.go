package holiday

import (
	"archive/zip"
	_ "embed" // for the table
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strconv"
	"strings"
	"sync"
)

// archive is written by generate.py. Only the files that are asked for are unpacked.
//
//	countries/DE  a line for each code: DE-BE <tab> first last estimated <tab> steps
//	names         a line for each name of a country or region: Berlin <tab> DE-BE
//	LICENSE       the source's notice
//
// The three numbers are years, as in Region. Each step is the number of days to
// the next holiday, starting from 1 January of the first year.
//
//go:embed table.zip
var archive string

var table = sync.OnceValue(openTable)

func openTable() fs.FS {
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	if err != nil {
		panic(err) // the archive is part of the program
	}
	return files
}

// linesOf yields a country's codes in order, each with the rest of its line.
func linesOf(country string) iter.Seq2[string, string] {
	return lines("countries/" + country)
}

// lines yields each line of a file, cut at its first tab. A file that is not there has none.
func lines(name string) iter.Seq2[string, string] {
	return func(yield func(key, rest string) bool) {
		text, err := fs.ReadFile(table(), name)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
			return
		}
		if err != nil {
			panic(err) // the archive is part of the program
		}
		for line := range strings.Lines(string(text)) {
			key, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			if !yield(key, rest) {
				return
			}
		}
	}
}

func parse(code, line string) (Region, error) {
	const secondsInDay = 24 * 60 * 60
	r := Region{Code: code}
	years, steps, _ := strings.Cut(line, "\t")
	if _, err := fmt.Sscan(years, &r.FirstYear, &r.LastYear, &r.estimatedFrom); err != nil {
		return Region{}, fmt.Errorf("reading the years of %s: %w", code, err)
	}
	midnight := startOfYear(r.FirstYear).Unix()
	for step := range strings.FieldsSeq(steps) {
		days, err := strconv.ParseInt(step, 10, 64)
		if err != nil {
			return Region{}, fmt.Errorf("reading the holidays of %s: %w", code, err)
		}
		midnight += days * secondsInDay
		r.days = append(r.days, midnight)
	}
	return r, nil
}
