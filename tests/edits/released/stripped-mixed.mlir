
memref.global @twin : memref<24xf32> = dense<0.000000e+00>
memref.global @other_twin : memref<24xf32> = dense<0.000000e+00>
"x.op"() {list = [dense<0.000000e+00> : tensor<24xf32>]} : () -> ()
%0 = arith.constant dense<0.000000e+00> : tensor<24xf32>
emitc.global @table : !emitc.array<24xf32> = dense<"0x630BEF3FB5B95C3FEDE1353FAE786B3C462AA93FDE994E3F6A1B253D5640A53E7ED4BDBFB4C0573F2A2F093F4B1703C0A580B53F992C333F67432B3F677462BD43C349BFCE32AF3F2ADC083F7EEB0D3FCABDB2BDBC27783F18128C3E664CA63F">
emitc.global @same_table : !emitc.array<24xf32> = dense<"0x630BEF3FB5B95C3FEDE1353FAE786B3C462AA93FDE994E3F6A1B253D5640A53E7ED4BDBFB4C0573F2A2F093F4B1703C0A580B53F992C333F67432B3F677462BD43C349BFCE32AF3F2ADC083F7EEB0D3FCABDB2BDBC27783F18128C3E664CA63F"> {x.more = dense<0.000000e+00> : tensor<24xf32>}
emitc.global @hidden_twin : !emitc.array<24xf32> = dense<"0xCB668EBF0427483EABCE9E3F98A7C8BF752223BF494A41BF40D5B23DE05B2E3EE1D6A0BF98FF883E71072F3FD11AEC3FC28CB1BDE1DE923F60D581BE6862A8BFDF810C3F05DDB0BF9D58123FDA29F83E3568813FE22D67BF76921A3EE18377BE">
"x.op"() {a = #x.wrap<dense<[1, 2]> : tensor<2xi8>>} : () -> ()
%1 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<24xf32>}> : () -> tensor<24xf32> loc("w")
%2 = spirv.Constant dense<0.000000e+00> : tensor<24xf32> : !spirv.array<24 x f32> loc("w")
%3 = arith.constant dense<0.000000e+00> : tensor<24xf32> loc("w")
"x.op"() <{p = dense<0.000000e+00> : tensor<24xf32>}> {q = dense<0.000000e+00> : tensor<24xf32>} : () -> ()
memref.global @few : memref<48xf32> = dense<0.000000e+00>
%4 = arith.constant dense<0.000000e+00> : tensor<24xf32>
