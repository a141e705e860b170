package settings

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

type numaRecord struct {
	Node   *int32            `json:"numaNode"`
	Limits map[string]string `json:"limits"`
}

var errReservedMemory = errors.New(`needs NUMA records; write 0:memory=1Gi;1:memory=1Gi or [{"numaNode":0,"limits":{"memory":"1Gi"}}]`)

// parseReservedMemory takes JSON, or the spelling of the kubelet's --reserved-memory flag.
func parseReservedMemory(text string) (string, error) {
	records := []numaRecord{}
	if strings.HasPrefix(text, "[") {
		decoder := json.NewDecoder(strings.NewReader(strings.ReplaceAll(text, `"numa_node"`, `"numaNode"`)))
		decoder.DisallowUnknownFields()
		if !json.Valid([]byte(text)) || decoder.Decode(&records) != nil {
			return "", errReservedMemory
		}
	} else {
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
			records = append(records, parseNUMAFlag(item))
		}
	}
	for _, record := range records {
		if record.Node == nil || *record.Node < 0 || len(record.Limits) == 0 {
			return "", errReservedMemory
		}
		for _, limit := range record.Limits {
			if _, err := ParseQuantity(limit); err != nil {
				return "", err
			}
		}
	}
	encoded, err := json.Marshal(records)
	return string(encoded), err
}

// parseNUMAFlag returns an empty record for text that it cannot read.
func parseNUMAFlag(item string) numaRecord {
	number, limits, _ := strings.Cut(item, ":")
	node, err := strconv.ParseInt(strings.TrimSpace(number), 10, 32)
	if err != nil {
		return numaRecord{}
	}
	record := numaRecord{Node: new(int32(node)), Limits: map[string]string{}}
	for limit := range strings.SplitSeq(limits, ",") {
		name, quantity, found := strings.Cut(limit, "=")
		if !found {
			return numaRecord{}
		}
		record.Limits[strings.TrimSpace(name)] = strings.TrimSpace(quantity)
	}
	return record
}

// SplitReservedMemory returns each NUMA record as NODE:RESOURCE=QUANTITY.
func SplitReservedMemory(text string) []string {
	var items []string
	for _, record := range gjson.Parse(text).Array() {
		var limits []string
		for name, quantity := range record.Get("limits").ForEach {
			limits = append(limits, name.String()+"="+quantity.String())
		}
		items = append(items, strconv.FormatInt(record.Get("numaNode").Int(), 10)+":"+strings.Join(limits, ","))
	}
	return items
}
