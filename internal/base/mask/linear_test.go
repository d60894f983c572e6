package mask

import (
	"fmt"
	"strings"
	"testing"
)

// overlapping returns a webhook whose cookies all start at each place of its body. With an ending, none of them is there whole.
func overlapping(cookies, size int, ending string) map[string]any {
	var header strings.Builder
	for i := range cookies {
		fmt.Fprintf(&header, "c%d=%s%s; ", i, strings.Repeat("a", minFollowed+i), ending)
	}
	return map[string]any{"headers": map[string]any{"cookie": header.String()}, "body": strings.Repeat("a", size)}
}

func TestMaskingTakesAboutOneLookupForEachByteHoweverManySecretsOverlap(t *testing.T) {
	const size = 1 << 20
	for _, ending := range []string{"", "b"} {
		for _, cookies := range []int{10, 322} {
			v := overlapping(cookies, size, ending)
			s := search{Masker: Following(NewSet(Named(v)...))}
			masked, _ := s.value(v["body"], elsewhere)
			holdsAPiece := ending == "" || cookies > pieceSize
			if (masked == Mask) != holdsAPiece || s.lookups > size+pieceSize*pieceSize {
				t.Errorf("%d cookies ending in %q: got %.10s, with %d lookups in %d bytes", cookies, ending, masked, s.lookups, size)
			}
		}
	}
}

// passwords returns about that many bytes of JSON, with another password in every forty.
func passwords(size int) any {
	users := make([]any, size/40)
	for i := range users {
		users[i] = map[string]any{"password": fmt.Sprintf("%024x", i*2654435761)}
	}
	return users
}

// BenchmarkHide shows time in proportion to the data where a case has the same MB/s at both sizes.
func BenchmarkHide(b *testing.B) {
	repeated := func(text string) func(int) any {
		return func(size int) any { return strings.Repeat(text, size/len(text)) }
	}
	for _, c := range []struct {
		name  string
		build func(size int) any
	}{
		{"322 overlapping cookies", func(size int) any { return overlapping(322, size, "") }},
		{"322 cookies that nearly match", func(size int) any { return overlapping(322, size, "b") }},
		{"passwords", passwords},
		{"JSON that never closes", repeated(`{"password":`)},
		{"XML that never closes", repeated(`<password `)},
	} {
		for _, megabytes := range []int{1, 4} {
			b.Run(fmt.Sprintf("%s/%d MB", c.name, megabytes), func(b *testing.B) {
				v := c.build(megabytes << 20)
				b.SetBytes(int64(megabytes << 20))
				b.ReportAllocs()
				for b.Loop() {
					Following().Hide(v)
				}
			})
		}
	}
}
