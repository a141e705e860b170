package ack

import (
	"net/http"

	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

const account = "1580000000000042"

func serveRPC(call *rest.Call) (string, error) {
	parameters := rpcParameters(call)
	switch parameters.Get("Action") + " " + parameters.Get("Version") {
	case "DescribeInstanceTypes 2014-05-26":
		return describeInstanceTypes(call, parameters)
	case "DescribeAvailableResource 2014-05-26":
		return describeAvailableResource(call, parameters)
	case "DescribeVSwitches 2016-04-28":
		return describeVSwitches(call, parameters), nil
	case "GetCallerIdentity 2015-04-01":
		return doc.Object("RequestId", requestID(call), "IdentityType", `"RAMUser"`, "AccountId", doc.String(account),
			"UserId", `"2610000000000007"`, "PrincipalId", `"2610000000000007"`, "Arn", doc.String("acs:ram::"+account+":user/sandbox")), nil
	}
	return "", GatewayError(call, http.StatusNotFound, "InvalidAction.NotFound", "Specified api is not found, please check your url and method.")
}
