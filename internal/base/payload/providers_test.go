package payload_test

import (
	"bytes"
	"encoding/json"
	"math/big"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/payload"
	"bide/internal/base/value"
)

// sameNumber compares the written digits exactly, without package value.
var sameNumber = cmp.Comparer(func(a, b json.Number) bool {
	x, _ := new(big.Rat).SetString(string(a))
	y, _ := new(big.Rat).SetString(string(b))
	return x.Cmp(y) == 0
})

func plainJSON(t *testing.T, body []byte) (v any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil {
		t.Fatal(err)
	}
	return v
}

func plainForm(t *testing.T, body []byte) any {
	t.Helper()
	values, err := url.ParseQuery(string(body))
	if err != nil {
		t.Fatal(err)
	}
	fields := object{}
	for name := range values {
		fields[name] = values.Get(name)
	}
	return fields
}

func TestProvidersBodiesKeepTheirValuesOnTheWayIntoARun(t *testing.T) {
	bodies := map[string][]byte{
		"own.json": []byte(`{"id": 820982911946154509, "big": 98765432109876543210, "price": 19.90, "note": "K\u00f6ln <b>", "tags": [null, {}]}`),
		"own.form": []byte("From=%2B4930123&Digits=007&text=&payload=%7B%22a%22%3A+1%7D"),
	}
	paths, err := filepath.Glob("../../../../shared/vectors/webhooks/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if bodies[filepath.Base(path)], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	for name, body := range bodies {
		t.Run(name, func(t *testing.T) {
			contentType, readPlainly := "application/json", plainJSON
			if filepath.Ext(name) == ".form" {
				contentType, readPlainly = form, plainForm
			}
			parsed, err := payload.Parse(body, contentType)
			if err != nil {
				t.Fatal(err)
			}
			stored, err := value.Encode(parsed)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(readPlainly(t, body), plainJSON(t, stored), sameNumber); diff != "" {
				t.Error(diff)
			}
		})
	}
}
