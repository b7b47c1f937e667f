// `echo FILE` decodes each sample and encodes it again.
//
// This takes the place of the client's api.dart, so that its models run with no package from pub.
// @dart=2.18
library openapi.api;

import 'dart:convert';
import 'dart:io';

part 'api_helper.dart';
// The test lists the models here.

// The models and their helper name these, but decoding and encoding use none of them.
dynamic _deepEquality, _delimiters;
typedef Response = dynamic;

bool _isEpochMarker(String? pattern) => false;

void main(List<String> arguments) {
  for (final sample in jsonDecode(File(arguments[1]).readAsStringSync())) {
    print(jsonEncode(models[sample['model']]!(sample['value'])));
  }
}
