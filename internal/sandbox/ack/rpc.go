package ack

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

const (
	account          = "1580000000000042"
	maxInstanceTypes = 10
)

func serveRPC(call *rest.Call) (string, error) {
	parameters := rpcParameters(call)
	switch parameters.Get("Action") + " " + parameters.Get("Version") {
	case "DescribeInstanceTypes 2014-05-26":
		return describeInstanceTypes(call, parameters)
	case "GetCallerIdentity 2015-04-01":
		return doc.Object("RequestId", requestID(call), "IdentityType", `"RAMUser"`, "AccountId", doc.String(account),
			"UserId", `"2610000000000007"`, "PrincipalId", `"2610000000000007"`, "Arn", doc.String("acs:ram::"+account+":user/sandbox")), nil
	}
	return "", GatewayError(call, http.StatusNotFound, "InvalidAction.NotFound", "Specified api is not found, please check your url and method.")
}

var gibPerCore = map[string]int{"c6": 2, "c7": 2, "c8i": 2, "g6": 4, "g7": 4, "g8i": 4, "r6": 8, "r7": 8, "r8i": 8}

var instanceSizes = map[string]struct{ cores, interfaces, addresses int }{
	"large": {2, 3, 6}, "xlarge": {4, 4, 15}, "2xlarge": {8, 4, 15}, "3xlarge": {12, 8, 15},
	"4xlarge": {16, 8, 30}, "6xlarge": {24, 8, 30}, "8xlarge": {32, 8, 30}, "16xlarge": {64, 8, 30},
}

// instanceTypeJSON returns nothing for a type that does not exist.
func instanceTypeJSON(id string) string {
	name, prefixed := strings.CutPrefix(id, "ecs.")
	family, sizeName, _ := strings.Cut(name, ".")
	size, known := instanceSizes[sizeName]
	return doc.If(prefixed && known && gibPerCore[family] > 0, doc.Object(
		"InstanceTypeId", doc.String(id), "InstanceTypeFamily", doc.String("ecs."+family), "CpuArchitecture", `"X86"`,
		"CpuCoreCount", doc.Int(size.cores), "MemorySize", doc.Int(size.cores*gibPerCore[family])+".0", "GPUAmount", "0",
		"EniQuantity", doc.Int(size.interfaces), "EniPrivateIpAddressQuantity", doc.Int(size.addresses)))
}

func describeInstanceTypes(call *rest.Call, parameters url.Values) (string, error) {
	if parameters.Has("InstanceTypes." + strconv.Itoa(maxInstanceTypes+1)) {
		return "", GatewayError(call, http.StatusBadRequest, "InvalidParameter", "At most 10 instance types can be described in one call.")
	}
	var rows []string
	for n := 1; n <= maxInstanceTypes; n++ {
		if row := instanceTypeJSON(parameters.Get("InstanceTypes." + strconv.Itoa(n))); row != "" {
			rows = append(rows, row)
		}
	}
	return doc.Object("RequestId", requestID(call), "NextToken", `""`, "InstanceTypes", doc.Object("InstanceType", doc.List(rows...))), nil
}
