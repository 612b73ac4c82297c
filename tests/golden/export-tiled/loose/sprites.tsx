<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="sprites" tilewidth="80" tileheight="80" tilecount="5" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <properties>
  <property name="spritebounds" value="unspecified"/>
 </properties>
 <tile id="0">
  <properties>
   <property name="name" value="coin"/>
   <property name="spritebounds" value="82dfbc6c 75.2392 d7a4a0e3"/>
  </properties>
  <image source="../../samples/coin.png" width="28" height="28"/>
  <objectgroup draworder="index">
   <object id="1" x="1.9628" y="1.9628" width="24.0743" height="24.0743">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <properties>
   <property name="name" value="crate"/>
   <property name="spritebounds" value="bd3c511e 132.233 b9188f0c"/>
  </properties>
  <image source="../../samples/crate.png" width="48" height="48"/>
  <objectgroup draworder="index">
   <object id="1" x="2" y="2" width="44" height="44"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="name" value="portal"/>
   <property name="spritebounds" value="82dfbc6c 176.608 f2730e2e"/>
  </properties>
  <image source="../../samples/portal.png" width="64" height="64"/>
  <objectgroup draworder="index">
   <object id="1" x="2.5418" y="2.5418" width="58.9164" height="58.9164">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <properties>
   <property name="name" value="ship"/>
   <property name="spritebounds" value="b3323956 482.844 b85591cf"/>
  </properties>
  <image source="../../samples/ship.png" width="72" height="56"/>
  <objectgroup draworder="index">
   <object id="1" x="11.0625" y="2.125">
    <polygon points="0,0 54.3438,23.1562 58.375,25.875 54.3438,28.5938 0,51.75 -0.1093,25.875"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <properties>
   <property name="name" value="sword"/>
   <property name="spritebounds" value="6506f746 400.8847 e4f9fa03"/>
  </properties>
  <image source="../../samples/sword.png" width="80" height="80"/>
  <objectgroup draworder="index">
   <object id="1" x="4.413" y="68.0973">
    <polygon points="0,0 61.7556,-61.7899 69.2267,-54.323 7.4711,7.4669"/>
   </object>
   <object id="2" x="2.8672" y="66.5494" width="10.5627" height="10.5627">
    <ellipse/>
   </object>
   <object id="3" x="64.6228" y="4.7595" width="10.5627" height="10.5627">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
</tileset>
