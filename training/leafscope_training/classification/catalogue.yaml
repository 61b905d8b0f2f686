# What is known of each label, beyond what its name says. Training copies it into the bundle.
# `pathogen` is left out where the photos' sources do not make one species certain.
aloe_vera/leaf_rot: {answerable: false}  # The public photos of these two look mixed up.
aloe_vera/leaf_rust: {answerable: false}
apple/black_rot: {pathogen: Botryosphaeria obtusa}
apple/cedar_rust: {display_name: Cedar-apple rust, pathogen: Gymnosporangium juniperi-virginianae}
apple/scab: {pathogen: Venturia inaequalis}
banana/black_sigatoka: {display_name: Banana black Sigatoka, pathogen: Pseudocercospora fijiensis}
cherry/powdery_mildew: {pathogen: Podosphaera spp.}
citrus/black_spot: {pathogen: Phyllosticta citricarpa}
citrus/canker: {pathogen: Xanthomonas citri}
citrus/greening: {display_name: Citrus greening (HLB), pathogen: Candidatus Liberibacter spp.}
coffee/cercospora_leaf_spot: {display_name: Coffee Cercospora leaf spot, pathogen: Cercospora coffeicola}
coffee/leaf_miner: {pathogen: Leucoptera coffeella}
coffee/leaf_rust: {pathogen: Hemileia vastatrix}
coffee/phoma: {display_name: Coffee Phoma leaf spot, pathogen: Phoma spp.}
corn/common_rust: {pathogen: Puccinia sorghi}
corn/gray_leaf_spot: {pathogen: Cercospora zeae-maydis}
corn/northern_leaf_blight: {pathogen: Exserohilum turcicum}
grape/black_measles: {display_name: Grape black measles (esca)}
grape/black_rot: {pathogen: Phyllosticta ampelicida}
grape/leaf_blight: {pathogen: Pseudocercospora vitis}
pepper/bacterial_spot: {pathogen: Xanthomonas spp.}
potato/early_blight: {pathogen: Alternaria solani}
potato/late_blight: {pathogen: Phytophthora infestans}
rice/brown_spot: {pathogen: Bipolaris oryzae}
rice/hispa: {pathogen: Dicladispa armigera}
rice/leaf_blast: {pathogen: Pyricularia oryzae}
strawberry/leaf_scorch: {pathogen: Diplocarpon earlianum}
tea/algal_spot: {pathogen: Cephaleuros spp.}
tea/brown_blight: {pathogen: Colletotrichum spp.}
tea/helopeltis: {display_name: Tea mosquito bug, pathogen: Helopeltis spp.}
tomato/bacterial_spot: {pathogen: Xanthomonas spp.}
tomato/early_blight: {pathogen: Alternaria spp.}
tomato/late_blight: {pathogen: Phytophthora infestans}
tomato/leaf_mold: {pathogen: Fulvia fulva}
tomato/mosaic_virus: {pathogen: Tomato mosaic virus}
tomato/septoria_leaf_spot: {display_name: Tomato Septoria leaf spot, pathogen: Septoria lycopersici}
tomato/spider_mite: {pathogen: Tetranychus urticae, lesion_area_applies: false}
tomato/target_spot: {pathogen: Corynespora cassiicola}
tomato/yellow_leaf_curl_virus: {pathogen: Tomato yellow leaf curl virus}
wheat/leaf_rust: {pathogen: Puccinia triticina}
