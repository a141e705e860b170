package gke

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

const mebibyte = 1 << 20

// Values reach a codec or a check only once they have parsed as their kind.
func duration(text string) time.Duration {
	parsed, _ := time.ParseDuration(text)
	return parsed
}

func millis(text string) int64 {
	quantity, _ := settings.ParseQuantity(text)
	return quantity.MilliValue()
}

var (
	seconds = &settings.Codec{
		Read:  func(wire string) string { return wire + "s" },
		Write: func(text string) string { return strconv.Itoa(int(duration(text).Seconds())) },
	}
	protoDuration = &settings.Codec{
		Write: func(text string) string {
			return rawjson.Quote(strconv.FormatFloat(duration(text).Seconds(), 'f', -1, 64) + "s")
		},
	}
	millicores = &settings.Codec{
		Read:  func(wire string) string { return wire + "m" },
		Write: func(text string) string { return rawjson.Quote(strconv.FormatInt(millis(text), 10)) },
	}
	mebibytes = &settings.Codec{
		Read:  func(wire string) string { return wire + "Mi" },
		Write: func(text string) string { return rawjson.Quote(strconv.FormatInt(millis(text)/1000/mebibyte, 10)) },
	}
)

func wholeSeconds(_, text string) error {
	if duration(text)%time.Second != 0 {
		return errors.New("GKE takes whole seconds; write it like 30s")
	}
	return nil
}

func wholeMillicores(_, text string) error {
	if !settings.Quantity.Same(text, strconv.FormatInt(millis(text), 10)+"m") {
		return errors.New("GKE takes whole millicores; write it like 250m")
	}
	return nil
}

func wholeMebibytes(_, text string) error {
	if !settings.Quantity.Same(text, strconv.FormatInt(millis(text)/1000/mebibyte, 10)+"Mi") {
		return fmt.Errorf("%s is not a whole number of MiB, which GKE takes; write it like 2048Mi or 2Gi", text)
	}
	return nil
}

// fraction is for a share that people write as 25% and the API as the 32-bit float 0.25.
var fraction = &settings.Codec{
	Read: func(wire string) string {
		share, _ := strconv.ParseFloat(wire, 64)
		return strconv.FormatFloat(share*100, 'f', -1, 32) + "%"
	},
	Write: func(text string) string {
		percent, _ := settings.Threshold.Number(text)
		return strconv.FormatFloat(percent/100, 'f', -1, 32)
	},
}

// textValues is for a map of strings, in which people also write bare numbers.
var textValues = &settings.Codec{Write: func(text string) string {
	var members []string
	for name, value := range gjson.Parse(text).ForEach {
		members = append(members, name.Raw+":"+rawjson.Quote(value.String()))
	}
	return "{" + strings.Join(members, ",") + "}"
}}

// acceleratorCounts quotes the 64-bit integers of each accelerator.
var acceleratorCounts = &settings.Codec{Write: func(text string) string {
	for i, accelerator := range gjson.Parse(text).Array() {
		for _, field := range []string{"acceleratorCount", "gpuSharingConfig.maxSharedClientsPerGpu"} {
			if count := accelerator.Get(field); count.Type == gjson.Number {
				text = rawjson.Put(text, strconv.Itoa(i)+"."+field, rawjson.Quote(count.Raw))
			}
		}
	}
	return text
}}
