package expression

import (
	"strings"
	"time"
)

// functionResults has the shape of each function's result, where that does not depend on its arguments.
var functionResults = shapesByName(map[*Shape]string{
	BoolShape: "all any one none hasPrefix hasSuffix",
	NumberShape: "len count findIndex findLastIndex indexOf lastIndexOf sum int float ceil floor round log2 mean median " +
		"bitand bitor bitxor bitnand bitnot bitshl bitshr bitushr",
	TextShape:            "string toJSON toBase64 fromBase64 upper lower trim trimPrefix trimSuffix replace repeat join format_time callback_url uuid",
	ListShape(TextShape): "split splitAfter keys",
	ListShape(nil):       "concat flatten values toPairs",
	MapShape(nil):        "merge fromPairs groupBy",
	timeShape:            "now date date_add",
	durationShape:        "duration",
	{kinds: zoneKind}:    "timezone",
})

// methodResults is functionResults for methods.
var methodResults = shapesByName(map[*Shape]string{
	BoolShape:                      "Before After Equal",
	NumberShape:                    "Year Unix UnixMilli Hours Minutes Seconds Milliseconds",
	TextShape:                      "Format String",
	timeShape:                      "UTC In Truncate Round Add AddDate",
	durationShape:                  "Sub Abs",
	between(1, 12, ""):             "Month",
	between(1, 31, ""):             "Day",
	between(1, 366, ""):            "YearDay",
	between(0, 23, ""):             "Hour",
	between(0, 59, ""):             "Minute Second",
	between(0, 6, ", Sunday is 0"): "Weekday",
})

// namedResults has the shapes of Weekday().String() and Month().String().
var namedResults = map[string]*Shape{
	"Weekday": namesOf(time.Sunday, time.Saturday),
	"Month":   namesOf(time.January, time.December),
}

func shapesByName(names map[*Shape]string) map[string]*Shape {
	shapes := map[string]*Shape{}
	for shape, list := range names {
		for name := range strings.FieldsSeq(list) {
			shapes[name] = shape
		}
	}
	return shapes
}

func namesOf[T interface {
	~int
	String() string
}](first, last T) *Shape {
	var names []string
	for each := first; each <= last; each++ {
		names = append(names, each.String())
	}
	return oneOf(names...)
}
