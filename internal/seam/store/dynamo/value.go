package dynamo

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// writeUnitBytes is what DynamoDB bills a write by, in each started one.
const writeUnitBytes = 1024

// deflaters are kept, since each takes a megabyte.
var deflaters = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, flate.DefaultCompression) // Only an unknown level fails.
	return deflater
}}

// setValue completes a row with its value, compressed if that saves a write unit.
func (r row) setValue(value []byte) {
	rest := r.size() + len(attrValue)
	units := func(value []byte) int { return (rest + len(value) + writeUnitBytes - 1) / writeUnitBytes }
	attr := attrValue
	if units(value) > 1 {
		if deflated := deflate(value); units(deflated) < units(value) {
			attr = attrDeflated
			value = deflated
		}
	}
	r[attr] = &types.AttributeValueMemberB{Value: value}
}

func deflate(value []byte) []byte {
	deflater := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	var deflated bytes.Buffer
	deflater.Reset(&deflated)
	_, _ = deflater.Write(value) // A buffer does not fail.
	_ = deflater.Close()
	return deflated.Bytes()
}

// size is the bytes that DynamoDB counts for a row without its value, or a few more.
func (r row) size() (size int) {
	for attr, value := range r {
		size += len(attr) + len(r.text(attr))
		if n, ok := value.(*types.AttributeValueMemberN); ok {
			size += (len(n.Value)+1)/2 + 2
		}
	}
	return size
}

func (r row) value() ([]byte, error) {
	if deflated, ok := r[attrDeflated].(*types.AttributeValueMemberB); ok {
		value, err := io.ReadAll(flate.NewReader(bytes.NewReader(deflated.Value)))
		if err != nil {
			return nil, fmt.Errorf("the value of %q is damaged: %w", r.key(), err)
		}
		return value, nil
	}
	if plain, ok := r[attrValue].(*types.AttributeValueMemberB); ok {
		return plain.Value, nil
	}
	return nil, nil
}
