<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="sprites" tilewidth="80" tileheight="80" tilecount="5" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <properties>
  <property name="spritebounds" value="unspecified"/>
 </properties>
 <tile id="0">
  <properties>
   <property name="name" value="coin"/>
   <property name="spritebounds" value="82dfbc6c 75.2255 d7a4a0e3"/>
  </properties>
  <image source="../../samples/coin.png" width="28" height="28"/>
  <objectgroup draworder="index">
   <object id="1" x="1.9688" y="1.9688" width="24.0625" height="24.0625">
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
   <property name="spritebounds" value="82dfbc6c 176.5587 f2730e2e"/>
  </properties>
  <image source="../../samples/portal.png" width="64" height="64"/>
  <objectgroup draworder="index">
   <object id="1" x="2.5625" y="2.5625" width="58.875" height="58.875">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <properties>
   <property name="name" value="ship"/>
   <property name="spritebounds" value="75514f68 454.2524 b85591cf"/>
  </properties>
  <image source="../../samples/ship.png" width="72" height="56"/>
  <objectgroup draworder="index">
   <object id="1" x="11" y="2.25">
    <polygon points="0,0 54.5625,23.0625 58.4688,25.75 54.5625,28.4375 0,51.5"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <properties>
   <property name="name" value="sword"/>
   <property name="spritebounds" value="6506f746 401.5062 e4f9fa03"/>
  </properties>
  <image source="../../samples/sword.png" width="80" height="80"/>
  <objectgroup draworder="index">
   <object id="1" x="4.4793" y="68.031">
    <polygon points="0,0 61.7115,-61.7457 69.2267,-54.2346 7.5153,7.5111"/>
   </object>
   <object id="2" x="2.9243" y="66.474" width="10.6252" height="10.6252">
    <ellipse/>
   </object>
   <object id="3" x="64.6358" y="4.7283" width="10.6252" height="10.6252">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
</tileset>
